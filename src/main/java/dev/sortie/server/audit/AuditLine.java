package dev.sortie.server.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.spi.LoggingEventBuilder;
import org.springframework.web.util.UriUtils;

/**
 * One line of the audit log. Each field is a member in a structured format, and {@code name=value} in the message, which is
 * all that the plain format prints. There the value is percent-encoded, so that it cannot forge a field or a line.
 */
final class AuditLine {
    private LoggingEventBuilder event;
    private final StringJoiner message = new StringJoiner(" ");

    AuditLine(LoggingEventBuilder event) {
        this.event = event;
    }

    /** Leaves out a null or empty value. */
    AuditLine with(String name, @Nullable Object value) {
        if (value != null && !"".equals(value)) {
            event = event.addKeyValue(name, value);
            message.add(name + "=" + UriUtils.encodeQueryParam(value.toString(), UTF_8));
        }
        return this;
    }

    void write() {
        event.log(message.toString());
    }
}
