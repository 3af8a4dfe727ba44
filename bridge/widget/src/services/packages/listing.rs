//! Picks a wheel from a listing, an HTML file of links, by the file name conventions of PEP 427 and PEP 503.

use super::file_name;

pub struct Platform {
    /// Such as `cp314`.
    python: String,
    /// Such as `2026_0_wasm32`.
    abi: String,
}

impl Platform {
    pub fn new(python_version: &str, abi_version: &str) -> Self {
        let python = python_version.split('.').take(2).fold("cp".to_owned(), |tag, part| tag + part);
        Self { python, abi: format!("{abi_version}_wasm32") }
    }

    fn runs(&self, python: &str, abi: &str, platform: &str) -> bool {
        let pure = platform == "any" && python.contains("py3");
        pure || (platform.ends_with(&self.abi) && (python == self.python || abi == "abi3" || abi == "none"))
    }
}

pub fn normalize(name: &str) -> String {
    name.to_ascii_lowercase().replace(['_', '.'], "-")
}

pub fn project_of(file_name: &str) -> String {
    normalize(file_name.split('-').next().unwrap_or_default())
}

/// The link to the newest wheel that runs here. A final release beats any other.
pub fn best_wheel<'a>(listing: &'a str, project: &str, platform: &Platform) -> Option<&'a str> {
    let links = listing
        .split("href=")
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ']).next());
    let ranked = links.filter_map(|link| {
        let parts: Vec<_> = file_name(link).strip_suffix(".whl")?.split('-').collect();
        let [name, version, .., python, abi, system] = parts[..] else { return None };
        let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        let is_final = !["a", "b", "rc", "dev"].iter().any(|mark| version.contains(mark));
        (normalize(name) == project && platform.runs(python, abi, system))
            .then_some((is_final, numbers, link))
    });
    ranked.max().map(|(.., link)| link)
}

#[test]
fn the_newest_final_wheel_for_this_platform_wins() {
    let files = [
        "my_lib-1.9.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "../x/my_lib-1.10.0-py3-none-any.whl#sha256=ab",
        "my_lib-2.0.0rc1-py3-none-any.whl",
        "my_lib-3.0.0-cp314-cp314-manylinux_2_28_x86_64.whl",
        "my_lib-3.0.0-cp313-cp313-pyemscripten_2025_0_wasm32.whl",
        "my_lib-4.0.0.tar.gz",
        "other-9.0-py3-none-any.whl",
    ];
    let listing: String = files.iter().map(|file| format!("<a href=\"{file}\">x</a>")).collect();
    let platform = Platform::new("3.14.2", "2026_0");
    assert_eq!(best_wheel(&listing, "my-lib", &platform), Some(files[1]));
    assert_eq!(best_wheel(&listing, "absent", &platform), None);
}
