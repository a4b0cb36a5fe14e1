//! Takes out of a shader's text what its scene cannot reach. Mesa inlines every call before it drops dead branches,
//! and would take hundreds of megabytes for them.

/// Empties each `if` that begins a line and needs a feature which the scene lacks. Its `else` stays.
/// The brace that closes it must begin a line too.
pub(super) fn without_dead_branches(source: &str) -> String {
    let lacking =
        Vec::from_iter(source.lines().filter_map(|line| line.strip_prefix("const ")?.strip_suffix(" = false;")));
    let is_lacking = |name: &str| name.starts_with("HAS_") && lacking.contains(&name);
    let (mut lines, mut kept) = (source.split_inclusive('\n'), String::with_capacity(source.len()));
    while let Some(line) = lines.next() {
        kept += line;
        if first_requirement(line).is_some_and(|any_of| any_of.split(" || ").all(is_lacking)) {
            kept.extend(closing_line(&mut lines));
        }
    }
    kept
}

/// Of an `if`, the condition up to its first `&&`, without parentheses around it.
fn first_requirement(line: &str) -> Option<&str> {
    let first = line.trim().strip_prefix("if ")?.strip_suffix(" {")?.split(" && ").next()?;
    first.strip_prefix('(').map_or(Some(first), |group| group.strip_suffix(')'))
}

/// Of the block that `lines` begin in.
fn closing_line<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut depth = 1;
    lines.find(|line| {
        let code = line.split_once("//").map_or(*line, |(code, _)| code);
        code.matches(['{', '}']).any(|brace| {
            depth += if brace == "{" { 1 } else { -1 };
            depth == 0
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEATURES: &str =
        "const HAS_A = false;\nconst HAS_B = false;\nconst HAS_AB = true;\nconst IS_SOFTWARE = false;\n";

    fn pruned(code: &str) -> String {
        without_dead_branches(&format!("{FEATURES}{code}")).split_off(FEATURES.len())
    }

    #[test]
    fn only_a_branch_that_cannot_be_taken_is_emptied() {
        let dead = ["HAS_A", "HAS_A && x", "HAS_A || HAS_B", "(HAS_A || HAS_B) && (x || y)"];
        let alive = ["HAS_AB", "!HAS_A", "HAS_A || HAS_AB", "HAS_A || x", "(HAS_A && x) || y", "IS_SOFTWARE"];
        for (conditions, body) in [(&dead[..], ""), (&alive[..], "f();\n")] {
            for condition in conditions {
                assert_eq!(pruned(&format!("if {condition} {{\nf();\n}}\n")), format!("if {condition} {{\n{body}}}\n"));
            }
        }
    }

    #[test]
    fn the_other_branches_stay() {
        let others = "} else if x {\ng();\n} else {\nh();\n}\n";
        assert_eq!(pruned(&format!("if HAS_A {{\nf();\n{others}")), format!("if HAS_A {{\n{others}"));
        let nested = "if HAS_A {\nf();\n} else {\nif HAS_B {\nf();\n}\ng();\n}\n";
        assert_eq!(pruned(nested), nested.replace("f();\n", ""));
    }

    #[test]
    fn a_branch_ends_at_its_own_brace_however_it_is_indented() {
        let body = "if x {\nf(); // }\n} else {\nif y { g(); }\n}\n";
        assert_eq!(pruned(&format!("if HAS_A {{\n{body}    }}\nh();\n")), "if HAS_A {\n    }\nh();\n");
    }
}
