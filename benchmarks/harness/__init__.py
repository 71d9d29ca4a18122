"""Code that the benchmarks and the tests share: real servers, HTTP clients and file builders."""
