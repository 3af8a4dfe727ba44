/// Declares a group of tools: a struct of arguments for each, and an enum of them all.
///
/// ```text
/// /// What the tool does.
/// AddClass(selector: Locator, name: String) -> usize = Spec::new("add_class", Effect::Write);
/// ```
macro_rules! tools {
    (
        $(#[doc = $group_doc:literal])*
        $group:ident on $side:ident;
        $(
            $(#[doc = $doc:literal])*
            $tool:ident($($field:ident: $type:ty $(= $default:expr)?),* $(,)?)
                -> $output:ty = $spec:expr;
        )*
    ) => {
        $(
            $(#[doc = $doc])*
            #[derive(Clone, Debug, PartialEq)]
            pub struct $tool {
                $(pub $field: $type,)*
            }

            impl $crate::Tool for $tool {
                type Output = $output;
                const SPEC: $crate::Spec = $crate::Spec { side: $crate::Side::$side, ..$spec };
            }
        )*

        $(#[doc = $group_doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $group {
            $($tool($tool),)*
        }

        impl $group {
            pub const SPECS: &[$crate::Spec] = &[$(<$tool as $crate::Tool>::SPEC,)*];

            pub fn spec(&self) -> &'static $crate::Spec {
                match self {
                    $(Self::$tool(_) => &<$tool as $crate::Tool>::SPEC,)*
                }
            }

            fn arguments(&self) -> Vec<&dyn std::any::Any> {
                match self {
                    $(Self::$tool($tool { $($field),* }) => vec![$($field),*],)*
                }
            }

            /// The elements that the call names.
            pub fn locators(&self) -> Vec<&$crate::Locator> {
                $crate::arguments::of_type(self.arguments()).collect()
            }

            /// How long the caller lets the call wait, on top of the time that its work takes.
            pub fn patience(&self) -> std::time::Duration {
                $crate::arguments::of_type(self.arguments()).copied().map($crate::Seconds::duration).sum()
            }

            /// `None` if the tool belongs to another group. Consumes the request's arguments otherwise.
            pub fn parse(request: &mut $crate::Request) -> $crate::Result<Option<Self>> {
                $(if request.tool == <$tool as $crate::Tool>::SPEC.name {
                    #[allow(unused_mut, reason = "some tools take no arguments")]
                    let mut arguments = $crate::Arguments::new(<$tool as $crate::Tool>::SPEC.public_name(), &mut request.args);
                    let call = $tool { $($field: tools!(@take arguments $field $type $(= $default)?),)* };
                    arguments.finish(&[$($crate::arguments::unraw(stringify!($field))),*])?;
                    return Ok(Some(Self::$tool(call)));
                })*
                Ok(None)
            }

            /// The reverse of [`Self::parse`].
            pub fn into_request(self) -> $crate::Request {
                let tool = self.spec().name.to_owned();
                match self {
                    $(Self::$tool($tool { $($field),* }) => {
                        let args = [$(($crate::arguments::unraw(stringify!($field)), serde_json::to_value($field))),*];
                        $crate::Request { tool, args: $crate::arguments::named(args) }
                    })*
                }
            }

            #[cfg(feature = "schema")]
            pub fn describe() -> Vec<$crate::describe::Description> {
                use $crate::describe;
                vec![$(describe::Description {
                    spec: &<$tool as $crate::Tool>::SPEC,
                    doc: describe::join_doc(&[$($doc),*]),
                    parameters: vec![$(describe::Parameter {
                        name: $crate::arguments::unraw(stringify!($field)),
                        schema: describe::schema_of::<$type>(),
                        default: tools!(@default $type $(= $default)?),
                    }),*],
                    result: describe::schema_of::<$output>(),
                }),*]
            }
        }
    };
    (@take $arguments:ident $field:ident $type:ty) => { $arguments.take($crate::arguments::unraw(stringify!($field)))? };
    (@take $arguments:ident $field:ident $type:ty = $default:expr) => {
        $arguments.take::<Option<$type>>($crate::arguments::unraw(stringify!($field)))?.unwrap_or($default)
    };
    (@default $type:ty) => { None };
    (@default $type:ty = $default:expr) => { serde_json::to_value::<$type>($default).ok() };
}

/// Declares a struct that tools take or return. Its name carries over to Python and TypeScript.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident $fields:tt) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(title = stringify!($name)))]
        $(#[$meta])*
        pub struct $name $fields
    };
}

/// Declares a closed set of words that tools take or return. Its variants carry no doc comments, which
/// would turn the schema into a `oneOf`.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        $(#[$meta])*
        pub enum $name $variants
    };
}
