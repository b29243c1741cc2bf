package dev.sortie.cli;

import dev.sortie.client.RemoteJob;
import dev.sortie.record.format.Extension;
import dev.sortie.record.format.Layout;
import tools.jackson.databind.JsonNode;

/** Rejects an output named for another format than the result's. If an option {@code declared} it, text is deliberate. */
record OutputNameCheck(OutputOptions output, boolean declared) {
    void check(Layout layout) {
        checkOutput(layout.dialect().format().toString(), layout.dialect().delimiter());
    }

    /** Checks a remote job's format. The server is asked only if the extension names a format. */
    void check(RemoteJob job) throws InterruptedException {
        Extension named = output.extension();
        if (named.isStructured() || named.format().equals("ndjson")) {
            JsonNode described = job.status().json();
            if (described.hasNonNull("dialect")) {
                String format = described.path("format").asString();
                checkOutput(format, described.at("/dialect/delimiter").asString(""));
            }
        }
    }

    private void checkOutput(String format, String delimiter) {
        Extension named = output.extension();

        if (format.equals("text") && named.isStructured() && !declared) {
            throw output.refuse("The input is read as lines of text, not as " + named.format() + ". Add --format "
                    + named.format() + (named.format().equals("json") ? "" : " to keep a header on top")
                    + ", or --format text if lines are meant.");
        }
        String objection = named.objectionToFormat(format, delimiter);
        if (objection != null) {
            throw output.refuse(objection);
        }
    }
}
