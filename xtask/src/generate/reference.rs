use dombridge_protocol::describe::Description;
use dombridge_protocol::{Code, Effect};

use super::types::{Type, argument_records, result_records};
use super::{NOTICE, placement, python};

const INTRODUCTION: &str = "\
# Tools

Every tool is async. A selector is CSS, or a ref such as `@e12`. Signatures are in Python's spelling; JavaScript has the
same names. Over MCP, a tool that acts in a document also takes `tab_id`.

A result can come with notices, which tell what else happened. Python and JavaScript show them as warnings, and MCP
returns them in `notices`.
";

pub fn page(tools: &[Description]) -> String {
    let mut text = format!("<!-- {NOTICE} -->\n\n{INTRODUCTION}");
    text.extend(tools.iter().map(section));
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
    let (parameters, result) = (parameters.collect::<Vec<_>>().join(", "), spell(&Type::of(&tool.result)));
    let text = format!("\n## {name}\n\n```text\n{name}({parameters}) -> {result}\n```\n\n{}\n\n", tool.doc);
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
