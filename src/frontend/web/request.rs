//! The page's requests, and the format of a reply.

use super::gamepads::BrowserPad;
use crate::Error;
use crate::session::library::mirror::{Batch, Row};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// The bytes are a file for the next start.
    Give {
        name: String,
        exists: bool,
    },
    ForgetFiles {},
    /// The reply may name a `wanted` file.
    Start(LinkParams),
    /// The local time, and a number that tells this tab from others.
    Clock {
        date: String,
        tag: u32,
    },
    Storage(StorageRequest),
    /// This much real time has passed. The reply has the machine's sound.
    Run {
        millis: f64,
        listens: bool,
        /// How long the last `Update` took.
        #[serde(default)]
        update_millis: f64,
    },
    /// Follows each `Run`. The reply has the machine's status, what the page is to do, and any screenshot.
    Update {},
    /// In pixels.
    Resize {
        width: u16,
        height: u16,
    },
    /// The reply has the areas that have changed, and their pixels as RGBA.
    Draw {},
    Text {},
    /// With the `code` and `key` of the browser's `KeyboardEvent`.
    Press {
        code: String,
        key: String,
        is_mac: bool,
    },
    Release {
        code: String,
    },
    LetGo {},
    /// A key of a US keyboard, named as in scripts.
    Touch {
        name: String,
        is_down: bool,
    },
    Paste {
        text: String,
    },
    /// The coordinates go from 0 to 1 across the picture.
    Point {
        x: f64,
        y: f64,
        buttons: u8,
    },
    /// The captured mouse has moved by this many pixels.
    MouseBy {
        x: f64,
        y: f64,
    },
    FreeMouse {},
    Pads {
        pads: Vec<BrowserPad>,
    },
    Fullscreen {
        is_on: bool,
    },
    /// A button of the page that stands for a hotkey.
    Button {
        name: Button,
    },
    /// Keeps what has been printed so far.
    EndPrintJob {},
    /// Keeps a state to continue from.
    KeepPlace {},
    /// The state is the bytes, or else the stored one with this `id`.
    Load {
        name: String,
        id: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Menu,
    Save,
    Load,
    Swap,
    Mute,
}

/// A title of the shelf.
#[derive(Clone, Deserialize)]
pub struct ShelfChoice {
    pub package: String,
    pub program: String,
    pub continues: bool,
}

/// Any of these, and `Start` and `Load`, may reply with `needs_sync`. The page then merges, and asks again.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StorageRequest {
    /// The reply says `wants_rows`, names the files whose contents are `wanted`, or has the `batch` to store.
    Merge {
        revision: u64,
        rows: Option<Vec<Row>>,
    },
    /// The bytes are this stored file.
    Contents {
        path: String,
    },
    /// The last batch has been stored.
    Confirm {},
    /// The reply has a `batch` if there are changes that have not been stored.
    Unsaved {},
    Recover {
        batch: Batch,
    },
    /// The bytes are a drive's changes and a state, from version 1 of the database.
    Migrate {
        key: String,
        title: String,
        link: String,
        changes_length: usize,
    },
    List {},
    /// The reply has the `link` that starts a package.
    Link {
        id: String,
    },
    /// A package's files as a zip, or one of its states, or one of its sets.
    Export {
        id: String,
        state: Option<String>,
        set: Option<String>,
    },
    /// The reply is a file of a print job.
    Printout {
        id: String,
        name: String,
    },
    IsExport {},
    /// From a set, or else from the zip in the bytes. Unless `is_chosen`, that zip may name another package.
    Import {
        id: String,
        is_chosen: bool,
        set: Option<String>,
    },
    Remove {
        id: String,
    },
}

/// The parameters of a link, each of which may be empty, and the browser's seed and date.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct LinkParams {
    pub run: String,
    pub args: String,
    pub machine: String,
    pub play: String,
    pub seed: u64,
    pub date: String,
    /// What identifies the program in the library. If it is empty, nothing is kept.
    pub key: String,
    pub title: String,
    /// The part of the page's address that starts it again.
    pub link: String,
    /// What to start on the link's drives, instead of its own program.
    pub choice: Option<ShelfChoice>,
    pub is_embedded: bool,
}

impl Request {
    pub fn parse(message: &[u8]) -> Result<(Self, &[u8]), Error> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let request = serde_json::from_slice(parts.next().unwrap_or_default());
        let request =
            request.map_err(|cause| Error::new(format!("the page and b800.wasm disagree: {cause}")))?;
        Ok((request, parts.next().unwrap_or_default()))
    }
}

pub struct Reply {
    pub fields: Value,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn with(fields: Value) -> Self {
        Self { fields, bytes: Vec::new() }
    }

    pub fn empty() -> Self {
        Self::with(json!({}))
    }

    pub fn needs_sync() -> Self {
        Self::with(json!({ "needs_sync": true }))
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { fields: json!({}), bytes }
    }

    pub fn into_message(self) -> Vec<u8> {
        [format!("{}\n", self.fields).as_bytes(), &self.bytes].concat()
    }
}
