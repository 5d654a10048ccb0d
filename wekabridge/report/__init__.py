"""Terminal tables, plots and the HTML page. They read a run folder, and need no JVM."""
