//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use dombridge_client::DEFAULT_CLIENT;
use dombridge_protocol::mcp::ToolSet;
use dombridge_protocol::native::EXTENSION_ID;

use crate::install::{doctor, setup};
use crate::{call, firefox, tokens};

const EXAMPLES: &str = "\
Examples:
  dombridge demo                          Try Python in a page
  dombridge firefox localhost:3000        Try MCP in a throwaway Firefox
  dombridge setup                         Set up your own Firefox
  dombridge connection --show-token       Get the settings for an MCP client
  dombridge doctor                        Find out why it does not work

Exit codes: 0 success, 1 failure, 2 a wrong command line.
RUST_LOG=dombridge=debug logs each call on stderr, without its arguments or its result.";

const FIREFOX_EXAMPLES: &str = "\
Examples:
  dombridge firefox localhost:3000
  dombridge firefox --headless --port 0 --rule 'host(\"example.org\")' --allow READ,INTERACT example.org

READ on localhost needs no rule. FIREFOX_BINARY names the Firefox to start.";

const SETUP_EXAMPLES: &str = "\
Examples:
  dombridge setup --firefox-binary firefox-esr
  dombridge setup --profile work --xpi dombridge-signed.xpi
  dombridge setup --import-ff-mcp";

const CALL_EXAMPLES: &str = "\
Examples:
  dombridge call browser_tabs
  dombridge call browser_click tab_id=3 'selector=button \"Save\"'
  dombridge call browser_screenshot tab_id=3 --out page.png

`dombridge skill` lists the tools and their arguments.";

const TOKEN_EXAMPLES: &str = "\
Examples:
  dombridge token add editor
  dombridge stdio --client editor
  dombridge token revoke editor";

#[derive(Parser)]
#[command(name = "dombridge", version, about, after_help = EXAMPLES)]
pub enum Command {
    /// Serves the demo page, and prints its address
    Demo {
        /// 0 picks a free one [default: 8764, or a free one if that is taken]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Starts a throwaway Firefox with the extension and the host, and prints the MCP connection
    #[command(after_help = FIREFOX_EXAMPLES)]
    Firefox(firefox::Options),
    /// Sets up your own Firefox: the config, the host and the extension
    #[command(after_help = SETUP_EXAMPLES)]
    Setup(setup::Options),
    /// Only registers the host with Firefox, as is needed after moving this program
    InstallNative {
        /// The host that Firefox starts [default: this program]
        #[arg(long, value_name = "PROGRAM")]
        executable: Option<PathBuf>,
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Takes back what setup did, but keeps the config
    Uninstall {
        /// Only from the profile with this name or folder; the host stays if another one uses it
        #[arg(long)]
        profile: Option<String>,
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Lists your Firefox profiles
    Profiles {
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Prints the URL and headers for an MCP client
    Connection {
        /// Whose token to use
        #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
        client: String,
        /// Includes the token, which is a secret
        #[arg(long)]
        show_token: bool,
        /// The tools to list: agent, dom or all
        #[arg(long, value_name = "SET", default_value = "all")]
        tools: ToolSet,
        /// Changes nothing: the output is always JSON
        #[arg(long)]
        json: bool,
    },
    /// Gives each client a token of its own, and with it grants of its own
    #[command(subcommand, after_help = TOKEN_EXAMPLES)]
    Token(tokens::Action),
    /// Checks each link from the config to the extension, and names the broken one
    Doctor(doctor::Options),
    /// Serves MCP on stdin and stdout, for clients that cannot do HTTP
    Stdio {
        /// Whose token to use
        #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT)]
        client: String,
        /// The tools to list: agent, dom or all
        #[arg(long, value_name = "SET", default_value = "all")]
        tools: ToolSet,
    },
    /// Calls one tool, and prints its result
    #[command(after_help = CALL_EXAMPLES)]
    Call(call::Options),
    /// Prints a SKILL.md that teaches a coding agent `dombridge call`
    Skill,
    /// Prints the licences of this program and of the code that it carries
    Licenses,
    /// Runs the native host; Firefox starts this
    Serve,
}

impl Command {
    pub fn from_arguments() -> Self {
        let arguments: Vec<OsString> = std::env::args_os().collect();
        match &arguments[..] {
            // Firefox passes the manifest's path and the extension's id, and nothing that we could choose.
            [_, _, extension] if extension == EXTENSION_ID => Self::Serve,
            _ => Self::parse_from(arguments),
        }
    }
}
