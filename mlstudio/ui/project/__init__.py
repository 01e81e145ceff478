"""The Project page: a table from the first look to the report."""
