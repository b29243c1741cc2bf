package dev.sortie.server.preview;

import dev.sortie.engine.Body;
import dev.sortie.io.BulkInputStream;
import dev.sortie.record.codec.Codec;
import dev.sortie.record.codec.Utf16;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.json.NdjsonConverter;
import dev.sortie.record.inference.InputSample;
import dev.sortie.record.inference.LayoutInference;
import dev.sortie.record.reader.BlockReader;
import dev.sortie.record.reader.Scanners;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sample of a preview, decompressed and in UTF-8. The client may have truncated the file inside a compressed block, a
 * character and a record at once, so each step of decoding drops its own incomplete tail.
 */
@SuppressWarnings("ArrayRecordComponent")
record PreviewInput(byte[] bytes, boolean whole) {
    /** The limit on both the body and its decompressed size. Inference looks at no more than this. */
    private static final int MAX_BYTES = InputSample.LENGTH;

    /** Reads are short, because a decoder that hits the truncation loses the output of that read. */
    private static final int STEP = 64;

    /** Wraps {@code body} so that it fails as soon as it is known to exceed the limit. */
    static Body limited(Body body) {
        checkLength(body.length());
        AtomicLong read = new AtomicLong();
        return body.withStream(BulkInputStream.watched(body.stream(), count -> checkLength(read.addAndGet(count))));
    }

    private static void checkLength(long length) {
        if (length > MAX_BYTES) {
            String detail = "A preview takes at most " + MAX_BYTES + " bytes. Send the start of the file, as head -c "
                    + MAX_BYTES + " gives it.";
            throw ErrorCode.INPUT_TOO_LARGE.because(detail).pastLimit(MAX_BYTES);
        }
    }

    /** Reads the sample. Unless {@code sentWhole}, a decoding error at the very end of the body counts as truncation. */
    static PreviewInput read(InputStream decompressed, Body body, @Nullable Charset charset, boolean sentWhole)
            throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        byte[] step = new byte[STEP];
        try {
            for (int count = 0; count >= 0 && text.size() <= MAX_BYTES; count = decompressed.read(step)) {
                text.write(step, 0, count);
            }
        } catch (ProblemException e) {
            boolean truncated = !sentWhole
                    && e.kind() == ErrorKind.BAD_DATA
                    && e.getCause() instanceof IOException
                    && body.stream().read() < 0;
            if (!truncated) {
                throw e;
            }
        }
        boolean whole = sentWhole && text.size() <= MAX_BYTES;
        byte[] bytes = text.toByteArray();
        int length = whole ? bytes.length : Utf16.wholeCharacters(bytes, charset);
        InputStream utf8 = Utf16.convert(new ByteArrayInputStream(bytes, 0, length), charset);
        return new PreviewInput(utf8.readAllBytes(), whole);
    }

    /** The bytes beyond {@link InputSample#LENGTH}, which exist if conversion to UTF-8 has expanded the sample. */
    InputStream afterSample() {
        return new ByteArrayInputStream(bytes, Math.min(bytes.length, InputSample.LENGTH), bytes.length);
    }

    LayoutInference inference(ReadOptions options, Body body) throws IOException {
        return new LayoutInference(
                InputSample.read(new ByteArrayInputStream(bytes), options), options, body.type(), null);
    }

    /** Drops an incomplete last record, so that it cannot affect type inference. For JSON, {@link #records} drops it. */
    PreviewInput wholeRecords(ReadOptions options, Body body) throws IOException {
        if (whole) {
            return this;
        }
        LayoutInference inference;
        try {
            inference = inference(options, body);
        } catch (ProblemException e) {
            boolean inFirstLine = IntStream.range(0, bytes.length).noneMatch(at -> bytes[at] == '\n');
            boolean inMagicNumber = bytes.length < Codec.MAGIC_LENGTH;
            if (inFirstLine && (inMagicNumber || e.lineInBlock() != null)) {
                return new PreviewInput(new byte[0], false);
            }
            throw e;
        }
        if (inference.dialect().format() == Format.JSON) {
            return this;
        }
        int header = Math.min(bytes.length, inference.header().text().length());
        int end = header + BlockReader.wholeRecords(bytes, header, inference.dialect());
        return new PreviewInput(Arrays.copyOf(bytes, end), false);
    }

    /** The records after the header, with JSON converted to NDJSON. */
    byte[] records(Layout layout) throws IOException {
        Dialect dialect = layout.dialect();
        InputStream input = new ByteArrayInputStream(bytes);
        input.readNBytes(layout.header().text().length());
        boolean cutJson = dialect.format() == Format.JSON && !whole;
        InputStream lines =
                cutJson ? NdjsonConverter.upToCut(input, dialect.rootPath()) : Scanners.prepare(input, dialect);
        return lines.readAllBytes();
    }
}
