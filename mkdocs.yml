# `mkdocs build --strict` writes the manual to build/site. It opens from disk, and fetches nothing.
site_name: wekabridge
site_description: Weka 3.9 from Python
site_dir: build/site
use_directory_urls: false

exclude_docs: |
  *.py
  __pycache__/

theme:
  name: readthedocs
  highlightjs: false # It would come from another host. Pygments colours the code while building.
extra_css: [api/site.css]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      toc_depth: 2

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            # Types stand in the signatures, so the docstrings don't repeat them.
            docstring_options: { warn_missing_types: false }
            extensions: [docs/api/docstrings.py]
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start here: index.md
  - Tutorials:
      - tutorials/reproduce.md
      - tutorials/hand-over.md
      - tutorials/script.md
      - tutorials/new-idea.md
  - Data: [files.md, csv.md, audit.md, datasets.md, preprocessing.md]
  - Weka from Python: [weka.md, evaluation.md, replay.md, java.md, coming-from.md]
  - Feature selection: [selection.md, rankers.md, searches.md, runs.md, compare.md, report.md]
  - Reproductions: [papers/hybfs.md, papers/chi2-corr.md, papers/ga-mi.md, papers/goa-knn.md]
  - Running it: [commands.md, speed.md, clusters.md]
  - API reference:
      - api/data.md
      - api/learners.md
      - api/evaluation.md
      - api/selection.md
      - api/searches.md
      - api/runs.md
      - api/errors.md
  - Contributing: [architecture.md]
