package dev.sortie.server.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;
import org.slf4j.spi.LoggingEventBuilder;
import org.springframework.web.util.UriUtils;

/**
 * One line of the audit log. Each field is a member in a structured format, and {@code name=value} in the message, which is
 * all that the plain format prints. There the value is percent-encoded, so that it cannot forge a field or a line.
 */
final class AuditLine {
    private LoggingEventBuilder event;
    private final List<KeyValuePair> fields = new ArrayList<>();

    AuditLine(LoggingEventBuilder event) {
        this.event = event;
    }

    /** Leaves out a null or empty value. */
    AuditLine with(String name, @Nullable Object value) {
        if (value != null && !"".equals(value)) {
            event = event.addKeyValue(name, value);
            fields.add(new KeyValuePair(name, value));
        }
        return this;
    }

    void write() {
        event.log("{}", this);
    }

    /** The message. It is made when the line leaves the {@link AuditQueue}. */
    @Override
    public String toString() {
        return fields.stream()
                .map(field -> field.key + "=" + UriUtils.encodeQueryParam(field.value.toString(), UTF_8))
                .collect(Collectors.joining(" "));
    }
}
