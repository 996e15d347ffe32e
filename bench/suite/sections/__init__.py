"""One module a group of rows. Its docstring is the method, and its cases() are the rows."""
