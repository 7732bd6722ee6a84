"""The command line, benchmarks and art generators."""
