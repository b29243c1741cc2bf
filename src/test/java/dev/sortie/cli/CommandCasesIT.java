package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.server.api.CasesIT;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Runs the cases through the command in this process, both locally and with {@code --server}. */
@Tag("slow")
class CommandCasesIT extends SharedService {
    /** The options that are equivalent to a content type. Other types do not affect how the input is read. */
    private static final Map<String, List<String>> TYPES =
            Map.of("text/csv; header=absent", List.of("--format=csv", "--header=false"));

    private static final Map<Integer, Integer> EXIT_CODES = Map.of(200, 0, 400, 2, 413, 3, 422, 3);

    @TempDir
    Path directory;

    /** The output is decoded as one character for each byte. */
    private record Outcome(int exit, String result, String error) {}

    @ParameterizedTest
    @MethodSource("dev.sortie.server.api.CasesIT#cases")
    void givesWhatTheSingleCallGives(JsonNode example) throws IOException {
        Response answer = CasesIT.send(client, example, "/v1/sort");
        CasesIT.check(example, answer);
        List<String> arguments =
                new ArrayList<>(TYPES.getOrDefault(example.path("type").asString(""), List.of()));
        Stream.of(example.get("query").asString().split("&"))
                .filter(parameter -> !parameter.isEmpty())
                .forEach(parameter -> arguments.add("--" + parameter));
        arguments.add(
                Files.write(directory.resolve("input"), CasesIT.body(example)).toString());

        Outcome outcome = sortBothWays(arguments);
        assertThat(outcome.exit).as(outcome.error).isEqualTo(EXIT_CODES.get(answer.status()));
        if (answer.status() == 200) {
            assertThat(outcome.result).isEqualTo(new String(answer.body(), ISO_8859_1));
        } else if (answer.json().has("line")) {
            assertThat(outcome.error).contains("input:" + answer.json().get("line") + ": ");
        }
        advised(answer).forEach(name -> assertThat(outcome.error).contains("--" + name));
    }

    /** The parameters that the problem advises. */
    private static Stream<String> advised(Response answer) {
        return answer.status() == 200
                ? Stream.empty()
                : answer.json()
                        .path("fixes")
                        .valueStream()
                        .flatMap(fix -> fix.propertyNames().stream())
                        .filter(name -> answer.detail().contains(name + "="));
    }

    /** A plus separates files, and a tilde stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --by=n --footer=1            | n,s~3,a~sum,3~ + n,s~1,b~sum,1~          | n,s~1,b~3,a~sum,3~sum,1~
            --by=n --footer=1            | n,s~3,a~sum,3 + n,s~1,b~sum,1~           | n,s~1,b~3,a~sum,3~sum,1~
            --by=n --footer=1 --limit=1  | n,s~3,a~x,3~ + n,s~y,0~ + n,s~1,b~z,1~   | n,s~1,b~x,3~y,0~z,1~
            --by=n --footer=1            | n,s~x,0~ + n,s~y,0~                      | n,s~x,0~y,0~
            --by=n --header=2            | n,s~kg,-~3,a~ + n,s~kg,-~1,b~            | n,s~kg,-~1,b~3,a~
            --by=n --comment=%           | %a~n,s~3,a~%b~ + %c~n,s~%d~1,b~          | %a~n,s~%b~%c~%d~1,b~3,a~
            --by=n --comment=%           | n,s~%a~ + n,s~10,a~9,b~                  | n,s~%a~9,b~10,a~
            --by=n                       | ##v1~#n,s~3,a~ + ##v1~#n,s~1,b~          | ##v1~#n,s~1,b~3,a~
            --by=1                       | ~ + 10~9~                                | 9~10~~
            --by=n --root=d              | {"d":[{"n":2}]} + {"x":0,"d":[{"n":1}]}  | {"n":1}~{"n":2}~
            --by=n -t:: -r               | n::s~1::a~ + n::s~3::b~                  | n::s~3::b~1::a~
            --by=é --charset=windows-1252 | é,s~3,a~ + é,s~1,b~                     | é,s~1,b~3,a~
            --comment=--                 | b~--x~ + a~                              | --x~a~b~
            --comment= -t - --by=2       | #-b~c-c~ + d-a~                          | d-a~#-b~c-c~
            -z                           | b~x@c@ + a@                              | a@b~x@c@
            """)
    void readsEachOfSeveralFilesByTheOptions(String options, String files, String result) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(options.split(" ")));
        for (String file : files.split(" \\+ ")) {
            arguments.add(write("file" + arguments.size(), file));
        }
        assertThat(sortBothWays(arguments)).isEqualTo(new Outcome(0, expand(result), ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --by=n --footer=1  | n,s~1,a~3,b~0,sum~ | 0
            --by=n --footer=0  | n,s~1,a~3,b~0,sum~ | 1
            --by=n --comment=% | n,s~1,a~%x~3,b~    | 0
            --by=n --header=2  | n,s~9,-~1,a~3,b~   | 0
            --by=n --root=d    | {"d":[{"n":2},{"n":1}]} | 1
            -z                 | a~z@b~a@           | 0
            """)
    void checksByTheOptions(String options, String file, int exit) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(options.split(" ")));
        Outcome outcome = sort(arguments, "--check", write("file", file));
        assertThat(outcome.exit).as(outcome.error).isEqualTo(exit);
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), expand(text), ISO_8859_1)
                .toString();
    }

    /** An at sign stands for NUL. */
    private static String expand(String text) {
        return text.replace('~', '\n').replace('@', '\0');
    }

    private Outcome sortBothWays(List<String> arguments) throws IOException {
        String output = "--output=" + directory.resolve("output");
        Outcome local = sort(arguments, output, "--memory=16MB");
        assertThat(sort(arguments, output, "--server=" + service.uri(""))).isEqualTo(local);
        return local;
    }

    private Outcome sort(List<String> arguments, String... more) throws IOException {
        Path output = directory.resolve("output");
        Files.deleteIfExists(output);
        ByteArrayOutputStream error = new ByteArrayOutputStream();
        PrintStream usual = System.err;
        System.setErr(new PrintStream(error, true, UTF_8));
        try {
            int exit = SortieCommand.execute(Stream.of(List.of("sort"), arguments, List.of(more))
                    .flatMap(List::stream)
                    .toArray(String[]::new));
            return new Outcome(
                    exit, Files.exists(output) ? Files.readString(output, ISO_8859_1) : "", error.toString(UTF_8));
        } finally {
            System.setErr(usual);
        }
    }
}
