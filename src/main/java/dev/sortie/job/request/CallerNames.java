package dev.sortie.job.request;

import dev.sortie.runtime.error.ErrorCode;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of callers, as settings and parameters give them. A caller is named after its API key or its token. */
public final class CallerNames {
    /** In a list of readers or writers, it stands for every caller. */
    public static final String EVERYONE = "*";

    /** What the name of a caller with a token starts with. The name of an API key has no colon. */
    public static final String TOKEN_PREFIX = "oidc:";

    public static final String RULE = "1 to 260 characters, without spaces, commas or *";

    /** OpenID Connect lets a subject have 255 characters, and the prefix adds five. */
    private static final Pattern NAME = Pattern.compile("[^\\p{C}\\p{Z},*]{1,260}");

    private static final int MAX_READERS = 100;

    private CallerNames() {}

    public static boolean isValid(String name) {
        return NAME.matcher(name).matches() && !name.equals(TOKEN_PREFIX);
    }

    public static boolean includes(Collection<String> names, String caller) {
        return names.contains(EVERYONE) || names.contains(caller);
    }

    /** The parameter {@code owner}, which defaults to the caller. */
    public static String owner(Parameters parameters, String caller) {
        return parameters.text("owner").map(name -> checked("owner", name)).orElse(caller);
    }

    /** The parameter {@code readers}. Whether such callers exist is not checked, as that would reveal who does. */
    public static List<String> readers(Parameters parameters) {
        List<String> readers = parameters.all("readers").stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(String::strip)
                .map(name -> name.equals(EVERYONE) ? name : checked("readers", name))
                .distinct()
                .toList();
        if (readers.size() > MAX_READERS) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "A job has at most " + MAX_READERS + " readers. readers=* shares it with every caller.");
        }
        return readers;
    }

    private static String checked(String parameter, String name) {
        if (!isValid(name)) {
            throw Parameters.refuse(parameter, name, "a caller's name, such as alice or oidc:alice, of " + RULE);
        }
        return name;
    }
}
