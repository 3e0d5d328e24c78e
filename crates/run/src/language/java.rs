//! Finds the names that building Java depends on, whatever the files are called.

/// The classes of one source.
#[derive(Debug, Default)]
pub(crate) struct JavaOutline {
    /// The public top-level class, after which `javac` wants the file to be named.
    pub(crate) public_class: Option<String>,
    /// With its final dot, if there is one.
    package: String,
    classes: Vec<Class>,
}

#[derive(Debug)]
struct Class {
    /// With the classes around it, as in `Outer$Inner`.
    name: String,
    parent: Option<String>,
    main: Option<MainMethod>,
}

/// In the order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    Static,
    Instance,
}

impl JavaOutline {
    /// `code` has no comments, and nothing in its literals.
    pub(crate) fn of(code: &str) -> Self {
        // Since Java 25 a method may stand outside any class, which is then named after the file.
        let unnamed = Class { name: "Main".into(), parent: None, main: None };
        let mut outline = Self { classes: vec![unnamed], ..Self::default() };
        // For each open brace, the class whose body it opens, if it does.
        let mut scopes: Vec<Option<usize>> = Vec::new();
        // The tokens since the last brace or semicolon.
        let mut statement = Vec::new();
        for token in tokens(code) {
            match token {
                "{" => {
                    let around = scopes.last().copied().unwrap_or(Some(0));
                    scopes.push(around.and_then(|class| outline.open(class, &statement)));
                }
                "}" => _ = scopes.pop(),
                ";" if statement.first() == Some(&"package") => {
                    outline.package = statement[1..].concat() + ".";
                }
                ";" => {}
                _ => {
                    statement.push(token);
                    continue;
                }
            }
            statement.clear();
        }
        outline
    }

    /// Notes what a statement in the class `around` declares. If that is a class, gives its index.
    fn open(&mut self, around: usize, statement: &[&str]) -> Option<usize> {
        if statement.windows(3).any(|it| it == ["void", "main", "("]) {
            let is_static = statement.contains(&"static");
            let kind = if is_static { MainMethod::Static } else { MainMethod::Instance };
            let main = &mut self.classes[around].main;
            *main = Some(main.map_or(kind, |other| other.min(kind)));
        }
        let mut name = word_after(&["class", "interface", "enum", "record"], statement)?;
        if around > 0 {
            name = format!("{}${name}", self.classes[around].name);
        } else if statement.contains(&"public") {
            self.public_class.get_or_insert_with(|| name.clone());
        }
        self.classes.push(Class { name, parent: word_after(&["extends"], statement), main: None });
        Some(self.classes.len() - 1)
    }

    /// The class to start, with its package. It may inherit `main` from a class in `all`.
    pub(crate) fn main_class(&self, all: &[Self]) -> Option<String> {
        let classes: Vec<_> = all.iter().flat_map(|outline| &outline.classes[1..]).collect();
        let parent = |class: &&Class| {
            classes.iter().copied().find(|other| Some(&other.name) == class.parent.as_ref())
        };
        // Judges start `Main`, and an IDE starts the public class. Of equals, the first is taken.
        let ranked = self.classes.iter().filter_map(|class| {
            let mut lineage = std::iter::successors(Some(class), parent).take(classes.len() + 1);
            let is_public = Some(&class.name) == self.public_class.as_ref();
            Some(((lineage.find_map(|it| it.main)?, !is_public, class.name != "Main"), class))
        });
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, class)| self.package.clone() + &class.name)
    }
}

fn word_after(keywords: &[&str], statement: &[&str]) -> Option<String> {
    let is_it = |pair: &&[&str]| keywords.contains(&pair[0]) && pair[1].starts_with(is_in_word);
    statement.windows(2).find(is_it).map(|pair| pair[1].into())
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The words and the other single characters.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let word = code.len() - code.trim_start_matches(is_in_word).len();
        let (token, rest) = code.split_at(word.max(code.chars().next()?.len_utf8()));
        code = rest;
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::SourceFile;

    #[test]
    fn the_names_are_found_among_comments_literals_and_other_classes() {
        const MAIN: &str = "public static void main(String[] args) throws Exception { run(); }";
        for (text, public_class, main_class) in [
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
            ("void main() {}", None, Some("Main")),
            ("public class A { /* MAIN", Some("A"), None),
            ("public class A extends C {} class B { MAIN } class C { MAIN }", Some("A"), Some("A")),
            ("class A extends B {} class B extends A {}", None, None),
        ] {
            let source = SourceFile::of_text("x.java", &text.replace("MAIN", MAIN));
            let outlines = [JavaOutline::of(&source.code)];
            let main = outlines[0].main_class(&outlines);
            let found = (outlines[0].public_class.as_deref(), main.as_deref());
            assert_eq!(found, (public_class, main_class), "{text}");
        }
    }
}
