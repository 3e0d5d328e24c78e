//! Keeping users' text inert in CSV files.

/// The name, with `guard` in front if a spreadsheet would otherwise run it as a formula.
pub(crate) fn inert(name: &str, guard: &str) -> String {
    let is_formula = name != "-" && name.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{name}", if is_formula { guard } else { "" })
}

/// A file's name, which stays the name of that file.
pub(crate) fn inert_path(path: &str) -> String {
    inert(path, "./")
}

#[test]
fn only_formulas_are_guarded() {
    let names = [inert("=1+1", "'"), inert_path("@a"), inert_path("-"), inert_path("a=b")];
    assert_eq!(names, ["'=1+1", "./@a", "-", "a=b"]);
}
