"""Code that runs in worker processes: jobs, score requests, maintenance and subprocesses."""
