# The standard libraries for the systems in src/other_systems.rs, with the Rust that they belong to.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-aarch64-apple-darwin=1.96.0
  - rust-std-x86_64-pc-windows-msvc=1.96.0
