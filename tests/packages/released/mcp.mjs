/** The entries of a `tools/list` answer. Arguments go by name here, so they have no position. */
export function mcpEntries(tools) {
  const entries = {};
  function add(path, schema, required) {
    const choices = (schema.anyOf ?? schema.oneOf ?? [schema]).filter((choice) => choice.type || choice.enum);
    const types = choices.flatMap(
      (choice) => choice.enum?.map((value) => JSON.stringify(value)) ?? choice.type,
    );
    entries[path] = { types, default: schema.default, required };
    for (const { items, properties = {}, required = [] } of choices) {
      if (items) add(`${path} []`, items);
      for (const [name, field] of Object.entries(properties))
        add(`${path} ${name}`, field, (path.includes("(") && required.includes(name)) || undefined);
    }
  }
  for (const { name, inputSchema, outputSchema } of tools) {
    entries[name] = {};
    for (const [argument, schema] of Object.entries(inputSchema.properties ?? {}))
      add(`${name} (${argument})`, schema, inputSchema.required?.includes(argument) || undefined);
    if (outputSchema) add(`${name} ->`, outputSchema);
  }
  return entries;
}
