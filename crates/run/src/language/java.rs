//! Finds the names that building Java depends on, whatever the files are called.

use crate::neighbours::Solver;
use crate::source::{SourceFile, regex, words};

#[derive(Debug, Default)]
struct Class {
    /// With the classes around it, as in `Outer$Inner`.
    name: String,
    /// Whether it is public, and in no other class.
    is_public: bool,
    parent: Option<String>,
    main: Option<MainMethod>,
}

/// In the order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    Static,
    Instance,
}

/// The class after which `javac` wants the file to be named.
pub(crate) fn public_class(source: &SourceFile) -> Option<String> {
    classes(source).into_iter().find(|class| class.is_public).map(|class| class.name)
}

/// The class to start, with its package. It may inherit `main` from a class in a helper.
pub(crate) fn main_class(solver: &Solver) -> Option<String> {
    let outlines: Vec<_> = solver.linked().map(|source| classes(source)).collect();
    let all: Vec<_> = outlines.iter().flat_map(|classes| &classes[1..]).collect();
    let parent =
        |class: &&Class| all.iter().copied().find(|it| Some(&it.name) == class.parent.as_ref());
    // Judges start `Main`, and an IDE starts the public class. Of equals, the first is taken.
    let ranked = outlines[0].iter().filter_map(|class| {
        let mut lineage = std::iter::successors(Some(class), parent).take(all.len() + 1);
        Some(((lineage.find_map(|it| it.main)?, !class.is_public, class.name != "Main"), class))
    });
    let (_, class) = ranked.min_by_key(|(rank, _)| *rank)?;
    let package: String = solver.main.package.iter().map(|step| format!("{step}.")).collect();
    Some(package + &class.name)
}

/// Since Java 25 a method may stand outside any class. The first of these holds such methods.
fn classes(source: &SourceFile) -> Vec<Class> {
    let declaration = regex(r"(?:\A|[\s)@])(?:class|interface|enum|record)\s+([^\s<({,;)=]+)");
    let extends = regex(r"\bextends\s+([^\s<{,]+)");
    let main = regex(r"\bvoid\s+main\s*\(");
    let mut classes = vec![Class { name: "Main".into(), ..Class::default() }];
    // For each open brace, the class whose body it opens, if it does.
    let mut scopes = vec![Some(0)];
    for statement in source.code.split_inclusive(['{', '}', ';']) {
        if statement.ends_with('}') {
            scopes.pop();
        }
        if !statement.ends_with('{') {
            continue;
        }
        let has = |keyword| words(statement).any(|word| word == keyword);
        let mut opened = None;
        if let Some(&Some(around)) = scopes.last() {
            if let Some(found) = declaration.captures(statement) {
                let outer =
                    if around > 0 { format!("{}$", classes[around].name) } else { String::new() };
                let parent = extends.captures(statement).map(|it| it[1].into());
                let is_public = around == 0 && has("public");
                opened = Some(classes.len());
                classes.push(Class { name: outer + &found[1], is_public, parent, main: None });
            } else if main.is_match(statement) {
                let kind = if has("static") { MainMethod::Static } else { MainMethod::Instance };
                let main = &mut classes[around].main;
                *main = Some(main.map_or(kind, |other| other.min(kind)));
            }
        }
        scopes.push(opened);
    }
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_found_among_comments_literals_and_other_classes() {
        const MAIN: &str = "public static void main(String[] args) throws Exception { run(); }";
        for (text, public, started) in [
            ("public class Main { MAIN }", Some("Main"), Some("Main")),
            ("package a . b;\nimport c.*; class P { MAIN }", None, Some("a.b.P")),
            ("class A { MAIN } final public class B<T> { MAIN }", Some("B"), Some("B")),
            ("class A { MAIN } class Main { MAIN }", None, Some("Main")),
            ("public class A { void main() {} } class B { MAIN }", Some("A"), Some("B")),
            ("class A { public static class B { MAIN } }", None, Some("A$B")),
            ("@A({1}) public enum B { C; MAIN }", Some("B"), Some("B")),
            ("// package p; C:\\\n/* public class A { */ class B { MAIN }", None, Some("B")),
            (r#"class A { char c = '{', q = '\''; String s = "}\"/*"; MAIN }"#, None, Some("A")),
            ("class A { String s = \"\"\"\n \" } \"\"\"; MAIN }", None, Some("A")),
            ("public final\nclass Решение<T> { MAIN }", Some("Решение"), Some("Решение")),
            ("@A(B.class) class C { void f(int record ) {} MAIN }", None, Some("C")),
            ("void main() {}", None, Some("Main")),
            ("public class A { /* MAIN", Some("A"), None),
            ("public class A extends C {} class B { MAIN } class C { MAIN }", Some("A"), Some("A")),
            ("class A extends B {} class B extends A {}", None, None),
        ] {
            let main = SourceFile::of_text("x.java", &text.replace("MAIN", MAIN)).into();
            let solver = Solver { main, helpers: Vec::new(), modules: Vec::new() };
            assert_eq!(public_class(&solver.main).as_deref(), public, "{text}");
            assert_eq!(main_class(&solver).as_deref(), started, "{text}");
        }
    }
}
