//! `dombridge skill`: a `SKILL.md` that teaches a coding agent `dombridge call`.

use dombridge_protocol::mcp::{self, McpTool, ToolSet};

pub fn text() -> String {
    let (taught, others): (Vec<_>, Vec<_>) =
        mcp::tools().iter().partition(|tool| ToolSet::Agent.lists(tool.name));
    let taught = taught.iter().map(|tool| format!("- `{}`: {}\n", usage(tool), tool.source.summary()));
    let others: Vec<_> = others.iter().map(|tool| format!("`{}`", usage(tool))).collect();
    format!("{}\n{}\nAlso: {}.", include_str!("skill.md"), taught.collect::<String>(), others.join(", "))
}

fn usage(tool: &McpTool) -> String {
    let schema = &tool.input_schema;
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let arguments = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| if is_required(name) { format!(" {name}=") } else { format!(" [{name}=]") });
    tool.name.to_owned() + &arguments.collect::<String>()
}
