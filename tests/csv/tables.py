def cells(data):
    """A table as plain lists by column name, with None for missing."""
    frame = getattr(data, "frame", data)
    return frame.astype(object).where(frame.notna(), None).to_dict("list")
