package dev.sortie.record.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.FieldNames;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.RecordScanner;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.memory.Swar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scans NDJSON. It validates each whole line by recursive descent, and records the values at the keys' paths. As a fast
 * path, a line is first compared with the {@link JsonShape} of earlier lines.
 */
public final class JsonScanner extends RecordScanner {
    static final int MAX_NESTING = 1000;

    /** Learning a shape costs as much as parsing several lines, so it is done only after this many misses. */
    private static final int MISSES_TO_RELEARN = 64;

    private final JsonPaths root;
    private final int keys;
    private final int[] keyOfSlot;
    private final long terminators;

    /** Whether the lines come from {@link NdjsonConverter}, which marks each input line by a blank line. */
    private final boolean converted;

    /** Buffers for unescaped strings: one for each slot, and a last one for member names. */
    private final byte[][] unescaped;

    private final Value name = new Value();
    private boolean tooDeep;
    private @Nullable JsonShape shape;

    /** Rises when a line misses the known shape, and falls when one matches. It starts high, so a shape is learnt early. */
    private int misses = MISSES_TO_RELEARN - 2;

    /** Collects member names during {@link #fieldNames}; otherwise null. */
    private @Nullable FieldNames listing;

    public JsonScanner(Dialect dialect, Header header, List<Field> fields) {
        this(dialect, header, JsonPaths.slotsOf(fields), fields.size());
    }

    private JsonScanner(Dialect dialect, Header header, List<JsonPaths.Slot> slots, int keys) {
        super(dialect, header, slots.size());
        this.root = new JsonPaths(slots);
        this.keyOfSlot = slots.stream().mapToInt(JsonPaths.Slot::key).toArray();
        this.keys = keys;
        this.terminators = Swar.repeat(terminator);
        this.converted = dialect.format() == Format.JSON;
        this.unescaped = new byte[slots.size() + 1][0];
    }

    @Override
    protected boolean scan() {
        boolean isRecord = check();
        for (int slot = keys; slot < values.length; slot++) {
            Value flat = values[slot];
            if (flat.kind() != Value.Kind.MISSING && values[keyOfSlot[slot]].kind() == Value.Kind.MISSING) {
                values[keyOfSlot[slot]].set(flat.kind(), flat.bytes(), flat.from(), flat.to());
            }
        }
        if (isRecord && converted) {
            endConverted();
        }
        return isRecord;
    }

    private boolean check() {
        if (shape != null && hasShape(shape)) {
            misses = Math.max(0, misses - 1);
            return true;
        }
        boolean isRecord = parse();
        if (isRecord && error == null && ++misses >= MISSES_TO_RELEARN && end - start <= JsonShape.MAX_LINE_LENGTH) {
            JsonShape.Learner learnt = new JsonShape.Learner(bytes, start);
            learn(valueStart(), root, 0, learnt);
            shape = learnt.finish(end);
            misses = 0;
        }
        return isRecord;
    }

    private boolean hasShape(JsonShape known) {
        for (int key : root.keysBelow) {
            values[key].clear();
        }
        JsonShape.Step[] steps = known.steps;
        for (int index = 0, at = start; at >= 0; index++) {
            index = known.skim(bytes, index, at);
            at = index == 0 ? start : steps[index - 1].to;
            JsonShape.Step step = steps[index];
            if (!step.matchesAt(bytes, at)) {
                return false;
            } else if (index == steps.length - 1) {
                endAt(at + step.length - 1);
                pointAtSkimmed(known);
                return true;
            }
            at = value(at + step.length, step.paths, step.depth);
            step.from = at;
            step.to = at;
        }
        return false;
    }

    /** Sets the key values that {@link JsonShape#skim} passed over. Those with {@code from == to} are set already. */
    private void pointAtSkimmed(JsonShape known) {
        for (JsonShape.Step step : known.keySteps) {
            if (step.from < step.to) {
                int quote = bytes[step.from] == '"' ? 1 : 0;
                Value.Kind kind =
                        quote > 0 ? Value.Kind.TEXT : bytes[step.from] == 'n' ? Value.Kind.NULL : Value.Kind.LITERAL;
                for (int key : requireNonNull(step.paths).keys) {
                    values[key].set(kind, bytes, step.from + quote, step.to - quote);
                }
            }
        }
    }

    /** Adds a valid value to the shape as one step, or member by member if it is an object that is no key's value. */
    private int learn(int from, @Nullable JsonPaths paths, int depth, JsonShape.Learner learnt) {
        if (paths != null) {
            learnt.visit(paths);
        }
        if (bytes[from] != '{' || (paths != null && paths.keys.length > 0)) {
            int to = value(from, null, depth);
            learnt.addValue(from, to, paths, depth);
            return to;
        }
        int at = skipSpace(from + 1);
        while (bytes[at] == '"') {
            int nameEnd = JsonTokens.stringEnd(bytes, at);
            JsonPaths member = member(at, nameEnd, paths, depth + 1);
            at = skipSpace(learn(skipSpace(skipSpace(nameEnd) + 1), member, depth + 1, learnt));
            at = bytes[at] == ',' ? skipSpace(at + 1) : at;
        }
        return at + 1;
    }

    private boolean parse() {
        tooDeep = false;
        int at = valueStart();
        if (bytes[at] == terminator) {
            endAt(at);
            return false;
        }
        at = value(at, root, 0);
        if (at >= 0) {
            at = skipSpace(at);
        }
        if (at >= 0 && bytes[at] == terminator) {
            endAt(at);
        } else {
            endAt(Swar.find(bytes, start, terminators));
            error = describeError(at < 0 ? ~at : at);
        }
        return true;
    }

    private void endConverted() {
        lines--;
        String detail = error == null ? null : NdjsonConverter.errorIn(bytes, start, contentEnd);
        if (detail != null) {
            throw ErrorCode.INVALID_RECORD.because(detail).atLine(line());
        }
    }

    @Override
    public int line() {
        return converted ? lines + 1 : super.line();
    }

    /** Validates a value. Like {@link #object} and {@link #array}, returns its end, or an error's {@code ~offset}. */
    private int value(int from, @Nullable JsonPaths paths, int depth) {
        if (paths != null) {
            for (int key : paths.keysBelow) {
                values[key].clear();
            }
        }
        byte first = bytes[from];
        int to;
        if (first != '{' && first != '[') {
            to = JsonTokens.scalarEnd(bytes, from);
        } else if (depth == MAX_NESTING) {
            tooDeep = true;
            to = ~from;
        } else {
            to = first == '{' ? object(from, paths, depth + 1) : array(from, paths, depth + 1);
        }
        if (paths != null && to >= 0) {
            for (int key : paths.keys) {
                point(values[key], key, from, to, depth == 0);
            }
        }
        return to;
    }

    private int object(int brace, @Nullable JsonPaths paths, int depth) {
        int at = skipSpace(brace + 1);
        if (bytes[at] == '}') {
            return at + 1;
        }
        while (true) {
            int nameEnd = bytes[at] == '"' ? JsonTokens.stringEnd(bytes, at) : ~at;
            if (nameEnd < 0) {
                return nameEnd;
            }
            JsonPaths member = paths == null && listing == null ? null : member(at, nameEnd, paths, depth);
            at = skipSpace(nameEnd);
            at = bytes[at] == ':' ? value(skipSpace(at + 1), member, depth) : ~at;
            if (at < 0) {
                return at;
            }
            at = skipSpace(at);
            if (bytes[at] != ',') {
                return bytes[at] == '}' ? at + 1 : ~at;
            }
            at = skipSpace(at + 1);
        }
    }

    private int array(int bracket, @Nullable JsonPaths paths, int depth) {
        int at = skipSpace(bracket + 1);
        if (bytes[at] == ']') {
            return at + 1;
        }
        for (int position = 0; ; position++) {
            if (listing != null) {
                listing.enter(depth, "0");
            }
            at = value(at, paths == null ? null : paths.element(position), depth);
            if (at < 0) {
                return at;
            }
            at = skipSpace(at);
            if (bytes[at] != ',') {
                return bytes[at] == ']' ? at + 1 : ~at;
            }
            at = skipSpace(at + 1);
        }
    }

    private @Nullable JsonPaths member(int from, int to, @Nullable JsonPaths paths, int depth) {
        pointAtString(name, values.length, from, to);
        if (listing != null) {
            listing.enter(depth, name.text());
        }
        return paths == null ? null : paths.member(name.bytes(), name.from(), name.to());
    }

    private void point(Value value, int key, int from, int to, boolean wholeRecord) {
        switch (bytes[from]) {
            case '"' -> pointAtString(value, key, from, to);
            case 'n' -> value.set(Value.Kind.NULL, bytes, from, to);
            case '{', '[' -> value.set(wholeRecord ? Value.Kind.TEXT : Value.Kind.COMPOUND, bytes, from, to);
            default -> value.set(Value.Kind.LITERAL, bytes, from, to);
        }
    }

    private void pointAtString(Value value, int room, int from, int to) {
        if (bytes[JsonTokens.plainTextEnd(bytes, from + 1)] == '"') {
            value.set(Value.Kind.TEXT, bytes, from + 1, to - 1);
            return;
        }
        if (unescaped[room].length < to - from) {
            unescaped[room] = new byte[to - from];
        }
        value.set(Value.Kind.TEXT, unescaped[room], 0, JsonTokens.unescape(bytes, from + 1, to - 1, unescaped[room]));
    }

    private int valueStart() {
        return skipSpace(bytes[start] == NdjsonConverter.RECORD_SEPARATOR ? start + 1 : start);
    }

    private int skipSpace(int from) {
        int at = from;
        while (bytes[at] <= ' '
                && bytes[at] != terminator
                && (isBlank(bytes[at]) || bytes[at] == '\r' || (bytes[at] == '\n' && terminator == 0))) {
            at++;
        }
        return at;
    }

    private String describeError(int at) {
        String cause;
        if (tooDeep) {
            cause = "it is nested more than " + MAX_NESTING + " deep";
        } else if (at >= contentEnd) {
            cause = "the line ends in the middle of a value";
        } else {
            cause = "it goes wrong at byte " + (at - start + 1) + ", "
                    + Problem.quote(new String(bytes, at, Math.min(contentEnd - at, 20), UTF_8));
        }
        return "This is not one JSON value: " + cause + ". Fix it, or keep such lines at the end with invalid=last.";
    }

    /** Nothing to do: the whole record is the value at the empty path, which parsing has set. */
    @Override
    public void pointAtWholeRecord(Value value) {}

    @Override
    public List<String> fieldNames(int max) {
        FieldNames names = new FieldNames(max);
        listing = names;
        value(valueStart(), null, 0);
        listing = null;
        return names.list();
    }
}
