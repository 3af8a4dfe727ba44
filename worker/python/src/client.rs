//! Starts calls by their names in the catalogue, and reports outcomes as the JSON that a page would send.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use dombridge_client::{Connection, Endpoint};
use dombridge_protocol::mcp::{self, McpTool};
use dombridge_protocol::{ClientCall, Code, Effect, Outcome, Reply, Request, Result};
use pyo3::prelude::*;
use serde_json::{Map, Value};
use tokio::sync::{RwLock, Semaphore};
use tokio::task::AbortHandle;

use crate::{background, raise};

/// Each call in flight holds a socket, and a process may have as few as 256.
const MOST_IN_FLIGHT: usize = 64;

#[pyclass(frozen, module = "dombridge._native")]
pub struct Client {
    connection: Connection,
    turns: Mutex<HashMap<Option<i32>, Arc<RwLock<()>>>>,
    sockets: Arc<Semaphore>,
}

#[pyclass(frozen, module = "dombridge._native")]
pub struct Running(AbortHandle);

#[pymethods]
impl Running {
    fn cancel(&self) {
        self.0.abort();
    }
}

#[pymethods]
impl Client {
    #[new]
    fn new(url: Option<String>, token: Option<String>) -> PyResult<Self> {
        let connection = Endpoint::completed(url, token).and_then(Connection::new).map_err(raise)?;
        Ok(Self { connection, turns: Mutex::default(), sockets: Arc::new(Semaphore::new(MOST_IN_FLIGHT)) })
    }

    fn greet(&self, done: Py<PyAny>) -> PyResult<Running> {
        let connection = self.connection.clone();
        start(done, async move { Ok(Reply::from(Value::from(connection.greet().await?))) })
    }

    fn call(&self, tool: &str, arguments: &str, done: Py<PyAny>) -> PyResult<Running> {
        let tool = offered(tool).map_err(raise)?;
        let args: Map<String, Value> = serde_json::from_str(arguments)
            .map_err(|cause| raise(Code::InvalidArgument.error(format!("correct the arguments: {cause}"))))?;
        let tab = match ClientCall::parse(Request { tool: tool.source.spec.name.into(), args: args.clone() })
        {
            Ok(ClientCall::Document { tab, .. }) => Some(tab),
            _ => None,
        };
        let turn = self.turns.lock().unwrap_or_else(PoisonError::into_inner).entry(tab).or_default().clone();
        let (connection, sockets, spec) = (self.connection.clone(), self.sockets.clone(), tool.source.spec);
        start(done, async move {
            // As in a page, a tab's calls take effect in the order in which they were made, and none queues
            // behind one that waits. The lock is first come, first served.
            let changes = !spec.waits && !matches!(spec.effect, Effect::Read | Effect::None);
            let _alone = if changes { Some(turn.write().await) } else { None };
            let _shared = if changes { None } else { Some(turn.read().await).filter(|_| !spec.waits) };
            let _socket = if spec.waits { None } else { sockets.acquire().await.ok() };
            connection.call(tool, args).await
        })
    }
}

/// Where MCP has a richer twin of a page's tool, that is `tab_` and the same name.
fn offered(name: &str) -> Result<&'static McpTool> {
    let is_it = |tool: &&McpTool| {
        [Some(tool.source.spec.name), tool.source.spec.name.strip_prefix("tab_")].contains(&Some(name))
    };
    let advice = if name == "enable_writes" {
        "here, use `await tab.request_access([\"WRITE\"])`"
    } else {
        "run this code in a widget"
    };
    let found = mcp::tools().iter().rfind(is_it);
    found.ok_or_else(|| Code::Unavailable.error(format!("{name} exists only in a page; {advice}")))
}

fn start(done: Py<PyAny>, call: impl Future<Output = Outcome> + Send + 'static) -> PyResult<Running> {
    let task = background::handle().map_err(raise)?.spawn(async move {
        let outcome = serde_json::to_string(&call.await).unwrap_or_default();
        // This fails only if the event loop has closed, and then nobody is waiting.
        Python::attach(move |py| drop(done.into_bound(py).call1((outcome,))));
    });
    Ok(Running(task.abort_handle()))
}
