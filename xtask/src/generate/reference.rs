use dombridge_protocol::describe::Description;
use dombridge_protocol::{Code, Effect, McpName, McpShape};

use super::types::{Type, argument_records, result_records};
use super::{NOTICE, placement, python};

const INTRODUCTION: &str = "\
# Tools

Every tool is async. A selector is CSS, or a ref such as `@e12`. Signatures are in Python's spelling; JavaScript has the
same names. Over MCP, a tool that acts in a document also takes `tab_id`.

A result can come with notices, which tell what else happened. Python and JavaScript show them as warnings, and MCP
returns them in `notices`.
";

/// Python and JavaScript build this one from several calls, so it has no entry in the catalogue.
const EVENTS: &str = "
## dom.events

```text
dom.events(selector: str, type: str) -> AsyncIterator[{type, ref, value, key}]
```

The events of this type on every match, for `async for` or `for await`. [python.md](python.md) has the details.

- Effect: read. Over MCP: not offered.
";

pub fn page(tools: &[Description]) -> String {
    let mut text = format!("<!-- {NOTICE} -->\n\n{INTRODUCTION}");
    text.extend(tools.iter().map(section));
    text += EVENTS;
    text += "\n## Records\n\n| Record | Fields |\n| --- | --- |\n";
    for record in [argument_records(tools), result_records(tools)].concat() {
        let fields: Vec<_> =
            record.fields.iter().map(|(name, field)| format!("`{name}: {}`", spell(field))).collect();
        text += &format!("| `{}` | {} |\n", record.name, fields.join(", ").replace('|', "\\|"));
    }
    text += "\n## Errors\n\nPython raises `DomError` and JavaScript rejects with an `Error`, each with the code in \
             `.code`. MCP returns `isError`\nwith text that starts with the code.\n\n| Code | Meaning |\n| --- | --- |\n";
    text.extend(Code::ALL.iter().map(|(code, meaning)| format!("| `{code}` | {meaning} |\n")));
    text
}

fn section(tool: &Description) -> String {
    let spec = tool.spec;
    let (object, method) = placement(tool);
    let name = match spec.mcp {
        [mcp, ..] if !spec.in_page => mcp.0.to_owned(),
        _ => format!("{object}.{method}"),
    };
    let parameters = tool.parameters.iter().map(|parameter| {
        let default = python::default(parameter).map(|value| format!(" = {value}")).unwrap_or_default();
        format!("{}: {}{default}", parameter.name, spell(&Type::of(&parameter.schema)))
    });
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let performed = format!("{{performed: \"{}\"}}", spec.name);
    let result = match spec.mcp {
        [McpName(_, McpShape::Performed)] if !spec.in_page => performed.clone(),
        _ => spell(&Type::of(&tool.result)),
    };
    let mut text =
        format!("\n## {name}\n\n```text\n{name}({parameters}) -> {result}\n```\n\n{}\n\n", tool.doc);
    if spec.takes_markup {
        text += "- `raw`: Only over MCP. `true` skips sanitizing, and also needs SCRIPT.\n";
    }
    for McpName(name, _) in spec.mcp.iter().filter(|mcp| spec.in_page && mcp.1 == McpShape::Performed) {
        text += &format!("- `{name}` returns `{performed}`.\n");
    }
    let effect = match spec.effect {
        Effect::Device(_) => "device".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let names: Vec<_> = spec.mcp.iter().map(|mcp| format!("`{}`", mcp.0)).collect();
    let mcp = match (names.join(", "), spec.effect.capability()) {
        (names, _) if names.is_empty() => "not offered".to_owned(),
        (names, Some(capability)) => format!("{names}, with {capability}"),
        (names, None) => names,
    };
    text + &format!("- Effect: {effect}. Over MCP: {mcp}.\n")
}

fn spell(shape: &Type) -> String {
    python::spell(shape, "dict")
}
