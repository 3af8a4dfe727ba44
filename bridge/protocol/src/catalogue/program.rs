use crate::{Effect, Spec};

tools! {
    /// What a running program asks of its own widget. These touch nothing of the page's.
    ProgramCall on Widget;

    /// Python's `input()`. Null if the visitor closes the question.
    Input(prompt: String) -> Option<String> = Spec::new("input", Effect::None).waits();

    /// Hands the worker the wheels for these imports and for the widget's `packages`. Returns the name of
    /// each package and of its file.
    LoadPackages(imports: Vec<String>, installed: Vec<String>) -> Vec<[String; 2]>
        = Spec::new("load_packages", Effect::None).waits();
}
