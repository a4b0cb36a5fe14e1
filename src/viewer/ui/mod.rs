//! What is drawn over the picture.

mod choices;
mod inspector;
mod notices;
mod objects;
mod panel;
mod question;
mod status;
mod style;
mod widgets;

use egui::{Align2, Area, Context, Rect, RichText, Ui};

use super::document::Document;
use super::gestures::Command;
pub(super) use status::Status;
use style::{CARD_WIDTH, MARGIN, ROOM_FOR_TWO_CARDS};
pub(super) use style::{columns_within, room_beside, set_style};

/// Lays out one frame over `picture`, and returns what a click on it asks for.
pub(super) fn show(
    root: &mut Ui,
    status: &mut Status,
    document: Option<&mut Document>,
    picture: Rect,
) -> Option<Command> {
    let context = root.ctx();
    status.inspector = None;
    let window = context.content_rect();
    let (all, [left, right]) = (window.shrink(MARGIN), columns_within(window.width()));
    let (mut free, mut command) = (all, None);
    if let Some(document) = document.filter(|_| status.shows_controls) {
        (free.min.x, free.max.x) = (free.min.x + left, free.max.x - right);
        free.max.y -= notices::legend(context, free);
        let cards = if left > 0.0 { all } else { free };
        // With one column, the inspector takes the panel's place in it.
        let has_one_column = left > right;
        if document.selection.is_none() || (cards.width() > ROOM_FOR_TWO_CARDS && !has_one_column) {
            command = panel::show(context, status, document, cards, right == 0.0);
        }
        let corner = if has_one_column { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
        let height = inspector::show(root, status, document, picture, (corner, cards));
        if right > 0.0 {
            object_card(context, document, cards.with_min_y(cards.min.y + height));
        }
    }
    notices::show(context, status, free);
    status.is_asking.then(|| question::show(context, &status.name, all)).flatten().or(command)
}

fn object_card(context: &Context, document: &mut Document, free: Rect) {
    let area = Area::new(egui::Id::unique("objects")).constrain(false);
    area.pivot(Align2::RIGHT_TOP).fixed_pos(free.right_top()).show(context, |ui| {
        widgets::card(context).show(ui, |ui| {
            let height = (free.height() - 48.0).max(0.0);
            ui.set_width(CARD_WIDTH);
            ui.set_max_height(height + 30.0);
            ui.label(RichText::new("Objects").strong());
            objects::list(ui, document, height);
        });
    });
}
