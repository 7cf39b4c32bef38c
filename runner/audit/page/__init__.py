"""The audit as a web page: the data that it gets, and the viewer in `web/` that the report and the studio share."""
