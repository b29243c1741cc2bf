package dev.sortie.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sortie.server.config.BadSettingException;
import dev.sortie.testing.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.FileSystemUtils;

/** What each change of the key files does. */
class KeyRingTest {
    private static final String OLD = Lines.SECRET + "-old-of-alice";
    private static final String NEW = Lines.SECRET + "-new-of-alice";
    private static final String BOB = Lines.SECRET + "-first-of-bob";

    @TempDir
    Path directory;

    private final Logger logger = (Logger) LoggerFactory.getLogger(KeyRing.class);
    private final ListAppender<ILoggingEvent> logged = new ListAppender<>();
    private KeyRing ring;

    @BeforeEach
    void listen() {
        logged.start();
        logger.addAppender(logged);
    }

    private String log() {
        return logged.list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.joining("\n"));
    }

    private void start(Map<String, Object> arguments) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new ConfigTreePropertySource("files", directory));
        environment.getPropertySources().addFirst(new MapPropertySource("arguments", arguments));
        ConfigurationPropertySources.attach(environment);
        ring = new KeyRing(environment);
    }

    private void startWithAliceAndBob() throws IOException {
        write("alice", OLD);
        write("bob", BOB + "\n");
        start(Map.of());
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve("sortie.api-keys." + name), text);
    }

    /** Whose the three keys are once the files have settled, with a dash for nobody's. */
    private String callers() {
        ring.poll();
        ring.poll();
        return Stream.of(OLD, NEW, BOB)
                .map(key -> ring.keys().callerOf(key).orElse("-"))
                .collect(Collectors.joining(" "));
    }

    @AfterEach
    void noKeyIsLogged() {
        logger.detachAppender(logged);
        assertThat(log()).doesNotContain(Lines.SECRET);
    }

    @ParameterizedTest
    @ValueSource(strings = {",", " , ", "\n", "\r\n"})
    void aKeyIsChanged(String separator) throws IOException {
        startWithAliceAndBob();
        write("alice", OLD + separator + NEW + "\n");
        assertThat(callers()).isEqualTo("alice alice bob");
        write("alice", NEW);
        assertThat(callers()).isEqualTo("- alice bob");
    }

    @Test
    void followsAMountedSecret() throws IOException {
        SecretVolume secret = new SecretVolume(directory).write(Map.of("alice", OLD));
        start(Map.of());
        secret.write(Map.of("alice", OLD + "," + NEW, "bob", BOB));
        assertThat(callers()).isEqualTo("alice alice bob");
        secret.write(Map.of("bob", BOB));
        assertThat(callers()).isEqualTo("- - bob");
        assertThat(log()).contains("\"alice\" have changed, and it now has 2", "\"alice\" are revoked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", ",", "short", NEW + ",", NEW + ",short", NEW + " " + OLD, NEW + "," + BOB})
    void aBadFileKeepsItsKeysAndHoldsUpNoOther(String text) throws IOException {
        startWithAliceAndBob();
        write("alice", text);
        write("carol", "the-key-that-carol-has");
        assertThat(callers()).isEqualTo("alice - bob");
        assertThat(ring.keys().callerOf("the-key-that-carol-has")).contains("carol");
        assertThat(callers()).isEqualTo("alice - bob");
        assertThat(log()).containsOnlyOnce("stay as they were").contains("\"alice\" stay");
    }

    @Test
    void aKeyThatIsKeptCannotGoToAnother() throws IOException {
        startWithAliceAndBob();
        write("alice", BOB);
        write("carol", OLD);
        assertThat(callers()).isEqualTo("alice - bob");
        assertThat(ring.keys().names()).containsExactly("alice", "bob");
    }

    @Test
    void aFileThatIsBeingReplacedDropsNoKey() throws IOException {
        startWithAliceAndBob();
        Files.delete(write("alice", OLD));
        ring.poll();
        assertThat(ring.keys().callerOf(OLD)).contains("alice");
    }

    @Test
    void filesThatCannotBeReadKeepAllKeys() throws IOException {
        startWithAliceAndBob();
        Path alice = write("alice", OLD);
        Files.delete(alice);
        Files.createSymbolicLink(alice, Path.of("nowhere"));
        assertThat(callers()).isEqualTo("alice - bob");
        FileSystemUtils.deleteRecursively(directory);
        assertThat(callers()).isEqualTo("alice - bob");
        assertThat(log()).containsOnlyOnce("cannot be read");
    }

    @Test
    void anArgumentOverridesAFileAndStays() throws IOException {
        write("alice", OLD);
        start(Map.of("sortie.api-keys.alice", NEW));
        write("bob", BOB);
        assertThat(callers()).isEqualTo("- alice bob");
    }

    @Test
    void aFirstKeyNeedsARestart() throws IOException {
        start(Map.of());
        write("bob", BOB);
        assertThat(callers()).isEqualTo("- - -");
        assertThat(log()).contains("until it is restarted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sortie.api-keys[oidc:bob] | NEW                    | have no colon
            sortie.api-keys[*]        | NEW                    | Each name
            sortie.api-keys.carol     | NEW,short              | 16 or more
            sortie.api-keys.carol     | NEW,BOB                | the same key
            sortie.oidc.issuer        | https://login.test     | Set both
            sortie.oidc.audience      | sortie                 | Set both
            """)
    void aBadSettingStopsTheStart(String setting, String value, String message) throws IOException {
        write("bob", BOB);
        assertThatThrownBy(() -> start(Map.of(setting, value.replace("NEW", NEW).replace("BOB", BOB))))
                .satisfies(e -> assertThat(NestedExceptionUtils.getMostSpecificCause(e))
                        .isInstanceOf(BadSettingException.class)
                        .hasMessageContaining(message)
                        .hasMessageNotContaining(Lines.SECRET));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "login.test",
                "http://login.test",
                "http://127.0.0.1.test",
                "https://a:b@login.test",
                "https://login.test?a",
                "file:/keys"
            })
    void anIssuerNeedsTls(String issuer) {
        assertThatThrownBy(() -> new OidcSettings(issuer, "sortie", ""))
                .hasMessageContaining("must be an https:// URL");
    }
}
