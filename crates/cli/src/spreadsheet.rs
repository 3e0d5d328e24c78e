//! Keeps a spreadsheet from running users' text in a CSV file as a formula.

/// The name, with `guard` in front if a spreadsheet would otherwise run it as a formula.
pub(crate) fn escape_formula(name: &str, guard: &str) -> String {
    let is_formula = name != "-" && name.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{name}", if is_formula { guard } else { "" })
}

/// A file's name, which stays the name of that file.
pub(crate) fn escape_formula_in_path(path: &str) -> String {
    escape_formula(path, "./")
}

#[test]
fn only_formulas_are_guarded() {
    let names = [
        escape_formula("=1+1", "'"),
        escape_formula_in_path("@a"),
        escape_formula_in_path("-"),
        escape_formula_in_path("a=b"),
    ];
    assert_eq!(names, ["'=1+1", "./@a", "-", "a=b"]);
}
