package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.engine.result.Result;
import dev.sortie.io.ByteSink;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.metrics.Metrics;
import dev.sortie.runtime.metrics.Phase;
import dev.sortie.server.connection.MinRateGuard;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.web.util.UriUtils;

/** Sends a result as a response's body. The download is named after {@code inputName}, or by the client if that is null. */
record ResultResponse(
        Metrics metrics,
        HttpServletRequest request,
        HttpServletResponse response,
        Compression compression,
        @Nullable String inputName) {
    /** {@code checkpoint} runs before each write, and may throw to abort the download. */
    void send(Layout layout, InputStats inputStats, Result plain, Runnable checkpoint) throws IOException {
        Result result = plain.compressed(compression);
        if (result.length().isEmpty() && request.getProtocol().equals("HTTP/1.0")) {
            throw ErrorCode.MALFORMED_REQUEST.because(
                    "The length of this result is not known beforehand, so under HTTP/1.0 a"
                            + " broken download would look whole. Use HTTP/1.1, in a proxy too: in nginx, set proxy_http_version 1.1.");
        }
        response.setContentType(compression.isNone() ? ContentTypes.of(layout.dialect()) : compression.mediaType());
        ContentDisposition.Builder attachment = ContentDisposition.attachment();
        if (inputName != null) {
            attachment.filename(DownloadName.of(inputName, layout.dialect().format(), compression), UTF_8);
        }
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, attachment.build().toString());
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Sortie-Order", encoded(layout.order()));
        String unique = layout.unique();
        if (unique != null) {
            response.setHeader("Sortie-Unique", encoded(unique));
        }
        if (layout.invalid() != OnInvalid.FAIL) {
            response.setHeader("Sortie-Invalid", String.valueOf(inputStats.invalidRecords()));
        }
        result.records().ifPresent(records -> response.setHeader("Sortie-Records", String.valueOf(records)));
        result.length().ifPresent(response::setContentLengthLong);
        if (!request.getMethod().equals("HEAD")) {
            try (Metrics.Timer _ = metrics.time(Phase.SEND)) {
                result.writeTo(body(checkpoint));
            }
            result.records().ifPresent(records -> metrics.add(Count.OUTPUT_RECORDS, records));
        }
        response.flushBuffer();
    }

    private static String encoded(String keys) {
        return UriUtils.encodeQueryParam(keys, UTF_8).replace("+", "%2B");
    }

    /** Unwraps to Tomcat's stream. Spring's wrapper takes only arrays, and would copy each buffer. */
    private static ServletOutputStream containerStream(ServletResponse response) throws IOException {
        return response instanceof ServletResponseWrapper wrapper
                ? containerStream(wrapper.getResponse())
                : response.getOutputStream();
    }

    private ByteSink body(Runnable checkpoint) throws IOException {
        ServletOutputStream stream = containerStream(response);
        MinRateGuard guard = MinRateGuard.of(request);
        return bytes -> {
            checkpoint.run();
            int count = bytes.remaining();
            guard.write(bytes, stream);
            metrics.add(Count.OUTPUT_BYTES, count);
        };
    }
}
