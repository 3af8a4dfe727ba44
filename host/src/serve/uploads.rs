//! Turns an upload's `{path}` into the file's contents. Only the host reads files, and only under `upload_dirs`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::prelude::*;
use dombridge_protocol::catalogue::batch::{Do, malformed};
use dombridge_protocol::catalogue::interaction::{InteractionCall, Upload, UploadFile};
use dombridge_protocol::limits::UPLOAD_BYTES;
use dombridge_protocol::{Call, ClientCall, Code, Request, Result, Spec, Tool, excerpt};

const LONGEST_PATH: usize = 4096;

#[derive(Clone)]
pub struct UploadDirs(pub Vec<PathBuf>);

impl UploadDirs {
    pub fn resolve(&self, tool: &Spec, request: Request) -> Result<Request> {
        if ![Upload::SPEC, Do::SPEC].contains(tool) {
            return Ok(request);
        }
        // The extension reports a malformed call, so that it is in the audit log.
        let Ok(mut parsed) = ClientCall::parse(request.clone()) else { return Ok(request) };
        // Base64 takes four bytes for three.
        let mut room = UPLOAD_BYTES / 4 * 3;
        for (step, call) in parsed.document_calls_mut() {
            let Call::Interaction(InteractionCall::Upload(Upload { files, .. })) = call else { continue };
            let filled = files.iter_mut().try_for_each(|file| self.fill(file, &mut room));
            filled.map_err(|error| step.map_or_else(|| error.clone(), |step| malformed(step, &error)))?;
        }
        Ok(parsed.into_request())
    }

    fn fill(&self, file: &mut UploadFile, room: &mut usize) -> Result<()> {
        let Some(given) = file.path.take() else { return Ok(()) };
        if file.text.is_some() || file.base64.is_some() {
            return Err(Code::InvalidArgument.error("a file has a path and contents; give one of them"));
        }
        if given.len() > LONGEST_PATH {
            return Err(Code::TooLarge.error(format!("a path has at most {LONGEST_PATH} bytes; check it")));
        }
        let path = with_home(Path::new(&given));
        self.admit(&path)?;
        let bytes = read(&path, *room + 1).map_err(|cause| {
            Code::InvalidArgument
                .error(format!("\"{}\" cannot be read ({cause}); check the path", excerpt(&given)))
        })?;
        *room = room.checked_sub(bytes.len()).ok_or_else(|| {
            let most = (UPLOAD_BYTES / 4 * 3) >> 20;
            Code::TooLarge
                .error(format!("the files of one call may take {most} MiB; upload fewer or smaller ones"))
        })?;
        file.name.get_or_insert_with(|| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        file.base64 = Some(BASE64_STANDARD.encode(bytes));
        Ok(())
    }

    /// A missing file is judged by its nearest folder, so that the answer tells nothing of what exists outside.
    fn admit(&self, path: &Path) -> Result<()> {
        let real = path.ancestors().filter(|_| path.is_absolute()).find_map(|part| part.canonicalize().ok());
        let mut folders = self.0.iter().filter_map(|folder| with_home(folder).canonicalize().ok());
        if real.is_some_and(|real| folders.any(|folder| real.starts_with(folder))) {
            return Ok(());
        }
        Err(Code::Denied.error(format!(
            "\"{}\" is not a whole path under the config's upload_dirs, {:?}; ask the user to add its folder there, \
             or send the file as text or base64",
            excerpt(&path.to_string_lossy()),
            self.0
        )))
    }
}

fn with_home(path: &Path) -> PathBuf {
    let inside = path.strip_prefix("~").ok().zip(std::env::home_dir());
    inside.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

fn read(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would block the host.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
