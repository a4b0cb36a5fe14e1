//! Finds a CIF file's atoms, and keeps the few other tables that are used.

use std::collections::HashMap;

use super::tokens::{Token, Tokens};
use crate::import::input::text::{Lines, number};

/// By how their tags begin.
const KEPT: [&str; 11] = [
    "cell_",
    "chem_comp_bond_",
    "struct_conf_",
    "struct_sheet_range_",
    "struct_conn_",
    "pdbx_struct_assembly_gen_",
    "pdbx_struct_oper_list_",
    "symmetry_equiv_pos_as_xyz",
    "space_group_symop_operation_xyz",
    "symmetry_space_group_name_h-m",
    "space_group_name_h-m_alt",
];
const MOST_COLUMNS: usize = 1024;

/// Of the first block that has atoms.
#[derive(Default)]
pub(super) struct Tables<'a> {
    columns: HashMap<String, Vec<&'a [u8]>>,
    /// The tags of the atoms' table, without `atom_site_`.
    pub atom_tags: Vec<String>,
    /// The rows of each model.
    pub models: Vec<Lines<'a>>,
}

/// A number may have its uncertainty after it, as in `5.917(3)`.
pub(super) fn measurement(value: &[u8]) -> Option<f64> {
    number(value).or_else(|| number(&value[..value.iter().position(|&byte| byte == b'(')?]))
}

impl<'a> Tables<'a> {
    pub fn read(lines: Lines<'a>) -> Result<Self, String> {
        let (mut tables, mut tokens) = (Self::default(), Tokens::new(lines));
        loop {
            if let Some(tag) = tokens.tag() {
                tokens.value().into_iter().for_each(|value| tables.keep(&tag, value));
                continue;
            }
            match tokens.next() {
                Some(Token::Loop) => tables.read_loop(&mut tokens)?,
                Some(Token::Block) if tables.models.is_empty() => tables.columns.clear(),
                Some(Token::Block) | None => break,
                _ => {}
            }
        }
        if tables.models.is_empty() {
            return Err("it has no atoms, which a CIF file lists in a loop of `_atom_site`".to_owned());
        }
        Ok(tables)
    }

    pub fn column(&self, tag: &str) -> &[&'a [u8]] {
        self.columns.get(tag).map_or(&[], Vec::as_slice)
    }

    /// Empty if there is none.
    pub fn at(&self, tag: &str, row: usize) -> &'a [u8] {
        self.column(tag).get(row).copied().unwrap_or_default()
    }

    fn keep(&mut self, tag: &str, value: &'a [u8]) {
        if KEPT.iter().any(|start| tag.starts_with(start)) {
            self.columns.entry(tag.to_owned()).or_default().push(value);
        }
    }

    fn read_loop(&mut self, tokens: &mut Tokens<'a>) -> Result<(), String> {
        let tags = Vec::from_iter(std::iter::from_fn(|| tokens.tag()).take(MOST_COLUMNS + 1));
        if tags.len() > MOST_COLUMNS {
            return Err(tokens.problem(format_args!("a loop has too many columns; the limit is {MOST_COLUMNS}")));
        }
        if self.models.is_empty() && tags.iter().any(|tag| tag == "atom_site_cartn_x" || tag == "atom_site_fract_x") {
            self.atom_tags = tags.iter().map(|tag| tag.trim_start_matches("atom_site_").to_owned()).collect();
            return self.find_models(tokens);
        }
        for (tag, value) in tags.iter().cycle().zip(std::iter::from_fn(|| tokens.value())) {
            self.keep(tag, value);
        }
        Ok(())
    }

    fn find_models(&mut self, tokens: &mut Tokens<'a>) -> Result<(), String> {
        let model_column = self.atom_tags.iter().position(|tag| tag == "pdbx_pdb_model_num");
        let (mut row, mut open) = (Vec::new(), None);
        while let Some(first) = tokens.value() {
            let start = tokens.from_line;
            row.clear();
            row.extend([first].into_iter().chain(std::iter::from_fn(|| tokens.value())).take(self.atom_tags.len()));
            if row.len() < self.atom_tags.len() {
                return Err(tokens.problem(format_args!(
                    "the last atom has {} of the {} values",
                    row.len(),
                    self.atom_tags.len()
                )));
            }
            let model = model_column.map(|column| row[column]);
            let start = match open.filter(|&(last, _)| last == model) {
                Some((_, earlier)) => self.models.pop().map_or(start, |_| earlier),
                None => start,
            };
            open = Some((model, start));
            self.models.push(start.up_to(tokens.after_line));
        }
        Ok(())
    }
}
