# The forge that `cargo xtask test --full` has an agent work in.
channels:
  - conda-forge
dependencies:
  - gitea=1.25.5
