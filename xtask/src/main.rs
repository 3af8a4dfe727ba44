//! `cargo xtask`: builds, checks and packs dombridge, and gets the tools that this takes.

mod archive;
mod assets;
mod bench;
mod checks;
mod dist;
#[cfg(test)]
mod docs;
mod generate;
mod host;
mod imports;
mod model;
mod notices;
mod other_systems;
mod shell;
mod tools;
mod zones;

use anyhow::Result;
use clap::Parser;

use assets::Part;
use shell::Profile;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Builds and serves the demo page.
    Demo {
        /// 0 picks a free one.
        #[arg(long)]
        port: Option<u16>,
    },
    /// Writes the binary, the web assets, the XPI, the npm package and the wheel to dist/.
    Dist,
    /// Writes the archive that a release build of the host embeds. Its build script runs this.
    #[command(hide = true)]
    Assets,
    /// Runs the tests, in real browsers too.
    Test {
        /// Adds the slow tests.
        #[arg(long)]
        full: bool,
        /// Runs only these browser tests, such as tests/page/program.test.mjs.
        files: Vec<String>,
    },
    /// Measures release builds beside the peers.
    Bench {
        /// Runs only these: size, calls, start, soak, mcp, outline, frames, undo, jobs.
        /// `games` runs only when it is named.
        parts: Vec<String>,
    },
    /// Runs the formatters in check mode, the linters and the type checkers.
    Lint,
    /// Checks only that imports run one way, as `lint` does.
    Imports,
    /// Builds the web assets and the extension into build/.
    Build {
        /// Optimizes for size and speed.
        #[arg(long)]
        release: bool,
        /// Builds only these.
        parts: Vec<Part>,
    },
    /// Rewrites the files that are derived from the tool catalogue.
    Generate,
    /// Prepares the small test model and prints its path.
    Model,
}

fn main() -> Result<()> {
    std::env::set_current_dir(shell::root())?;
    match Task::parse() {
        Task::Demo { port } => host::demo(port),
        Task::Dist => dist::pack("dist".as_ref(), Profile::Release),
        Task::Assets => dist::assets(Profile::Release),
        Task::Test { full, files } => checks::test(full, &files),
        Task::Bench { parts } => bench::run_parts(&parts),
        Task::Lint => checks::lint(),
        Task::Imports => imports::check(),
        Task::Build { release, parts } => {
            let parts = if parts.is_empty() { Part::ALL } else { &parts };
            assets::build(parts, if release { Profile::Release } else { Profile::Dev })
        }
        Task::Generate => generate::write(),
        Task::Model => model::prepare(model::FOR_TESTS).map(|path| println!("{}", path.display())),
    }
}
