//! A seed gives the same bytes for good. If a test here fails, mend the code, never the hash.

use dungeon_generate::{Family, Outcome, Recipe};
use sha2::{Digest, Sha256};

use crate::{cases, recipe};

/// The first 16 digits of the SHA-256 of some cases of each recipe.
fn hash(recipes: impl IntoIterator<Item = (Recipe, u64)>) -> String {
    let mut hasher = Sha256::new();
    for (recipe, count) in recipes {
        cases(recipe, count).for_each(|case| hasher.update(case.to_string()));
    }
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash_of_family(family: Family) -> String {
    if family == Family::Exhaustive {
        return hash([(recipe(family, "1-30x1-30x1-30"), 20_000)]);
    }
    let mut rocky = recipe(family, "1-9x1-9x1-9");
    rocky.rock = Some("0.1-0.9".parse().unwrap());
    hash([(Recipe::new(family, u64::MAX), 100), (rocky, 300), (recipe(family, "3x70x130"), 2)])
}

#[test]
fn families() {
    for (name, pinned) in [
        ("random", "64cfdc38791b39ac"),
        ("open", "8d16b1cd4c9ab5af"),
        ("critical", "2fe7bad605ba442d"),
        ("maze", "b63c328589dacbd9"),
        ("braid", "26d1c49c37ce7100"),
        ("snake", "0be48467e2bcaf2f"),
        ("spiral", "13f8c27cf05f6671"),
        ("rooms", "8efae79aa829e18c"),
        ("caves", "ca84e2fd7e6e2fe6"),
        ("sealed", "7b832c770ac566e4"),
        ("decoy", "955c0ecf9fc36b8b"),
        ("edges", "e1953a2598e94073"),
        ("exhaustive", "97a1717c39440d33"),
        ("mixed", "1a6321ae8308bd75"),
    ] {
        assert_eq!(hash_of_family(name.parse().unwrap()), pinned, "{name}");
    }
}

#[test]
fn outcomes() {
    let recipes = [Outcome::Escaped, Outcome::AtLeast(40), Outcome::Trapped].map(|outcome| {
        let mut recipe = recipe(Family::Mixed, "1-12x1-12x1-12");
        recipe.outcome = outcome;
        (recipe, 100)
    });
    assert_eq!(hash(recipes), "1f137e05cf5fa211");
}
