//! Zip files.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// Files of different names, each with the same time, so that the same files give the same bytes.
pub fn zip(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let pack = || -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            archive.start_file(
                name,
                SimpleFileOptions::default()
                    .system(zip::System::Unix)
                    .last_modified_time(zip::DateTime::DEFAULT),
            )?;
            archive.write_all(content.as_ref())?;
        }
        Ok(archive.finish()?.into_inner())
    };
    pack().expect("files of different names can be packed in memory")
}
