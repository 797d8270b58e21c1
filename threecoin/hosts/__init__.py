"""Where the page runs. A host keeps a visit, carries messages, runs jobs, and takes and gives files."""
