//! What a change did to old comments: which it deleted while their code stays, and which it made false.

mod deleted;
mod edited;
mod follow;
mod restore;
mod retold;
pub mod stale;
mod stale_numbers;
mod survey;
mod swaps;
mod tokens;

pub use deleted::{Deleted, Standing, comments_on_lines};
pub use edited::EditedText;
pub use follow::{NewPlace, follow_elsewhere, follow_in_place, is_reworked};
pub use restore::loss;
pub use retold::{
    Gist, has_a_line_left, is_said_again, is_said_in_a_new_comment, new_comment_lines_beside, written_in_place_of,
};
pub use survey::{Survey, Surveyed};
