"""Takes erased people out of lines and tables, by the hashes of their ids."""
