package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A JSON request's members, checked as they are read. Messages never quote a value, which may be a secret. */
final class Input {
    private static final Gson GSON =
            new GsonBuilder().setStrictness(Strictness.STRICT).create();

    private final JsonObject members;

    private Input(JsonObject members) {
        this.members = members;
    }

    static Input parse(byte[] body) {
        try {
            JsonObject members = GSON.fromJson(new String(body, UTF_8), JsonObject.class);
            return new Input(members != null ? members : new JsonObject());
        } catch (JsonParseException e) {
            throw malformed("The request body", "a JSON object");
        }
    }

    boolean has(String name) {
        return members.has(name) && !members.get(name).isJsonNull();
    }

    /** Every member that says something, by dotted path. Null and an empty list or structure say nothing. */
    Map<String, String> given() {
        Map<String, String> given = new TreeMap<>();
        collect("", members, given);
        return given;
    }

    private static void collect(String prefix, JsonObject object, Map<String, String> given) {
        object.asMap().forEach((name, value) -> {
            if (value instanceof JsonObject structure) {
                collect(prefix + name + ".", structure, given);
            } else if (value instanceof JsonPrimitive primitive) {
                given.put(prefix + name, primitive.getAsString());
            } else if (value instanceof JsonArray list && !list.isEmpty()) {
                given.put(prefix + name, list.toString());
            }
        });
    }

    String string(String name, int min, int max) {
        String value = text(name, required(name));
        checkRange(name, "length", value.length(), min, max);
        return value;
    }

    String string(String name, int min, int max, String fallback) {
        return has(name) ? string(name, min, max) : fallback;
    }

    /** One of the values that the testkit supports. */
    String choice(String name, String... supported) {
        String value = text(name, required(name));
        if (!List.of(supported).contains(value)) {
            throw AwsException.validation(name + " must be one of " + List.of(supported) + " in pq-testkit");
        }
        return value;
    }

    /** Like {@link #choice}, with the first value as the default. */
    String optionalChoice(String name, String... supported) {
        return has(name) ? choice(name, supported) : supported[0];
    }

    byte[] blob(String name, int min, int max) {
        byte[] value;
        try {
            value = Base64.getDecoder().decode(text(name, required(name)));
        } catch (IllegalArgumentException e) {
            throw malformed(name, "Base64");
        }
        checkRange(name, "length", value.length, min, max);
        return value;
    }

    int integer(String name, int min, int max) {
        double value = number(name);
        if (value != Math.rint(value)) {
            throw malformed(name, "an integer");
        }
        checkRange(name, "value", (long) value, min, max);
        return (int) value;
    }

    int integer(String name, int min, int max, int fallback) {
        return has(name) ? integer(name, min, max) : fallback;
    }

    Instant time(String name) {
        return Instant.ofEpochMilli((long) (number(name) * 1000));
    }

    boolean flag(String name) {
        if (!has(name)) {
            return false;
        }
        if (required(name) instanceof JsonPrimitive value && value.isBoolean()) {
            return value.getAsBoolean();
        }
        throw malformed(name, "true or false");
    }

    /** Empty if absent. */
    Input object(String name) {
        if (!has(name)) {
            return new Input(new JsonObject());
        }
        if (required(name) instanceof JsonObject value) {
            return new Input(value);
        }
        throw malformed(name, "an object");
    }

    /** Sorted by key, and empty if absent. */
    Map<String, String> map(String name) {
        Map<String, String> map = new TreeMap<>();
        object(name).members.asMap().forEach((key, value) -> map.put(key, text(name, value)));
        return map;
    }

    /** Empty if absent. */
    List<String> list(String name) {
        if (!has(name)) {
            return List.of();
        }
        if (required(name) instanceof JsonArray values) {
            return values.asList().stream().map(value -> text(name, value)).toList();
        }
        throw malformed(name, "a list");
    }

    private JsonElement required(String name) {
        if (!has(name)) {
            throw invalid(name, "not be null");
        }
        return members.get(name);
    }

    private double number(String name) {
        if (required(name) instanceof JsonPrimitive value && value.isNumber()) {
            return value.getAsDouble();
        }
        throw malformed(name, "a number");
    }

    private static String text(String name, JsonElement element) {
        if (element instanceof JsonPrimitive value && value.isString()) {
            return value.getAsString();
        }
        throw malformed(name, "a string");
    }

    private static void checkRange(String name, String measure, long actual, int min, int max) {
        if (actual < min) {
            throw invalid(name, "have " + measure + " greater than or equal to " + min);
        }
        if (actual > max) {
            throw invalid(name, "have " + measure + " less than or equal to " + max);
        }
    }

    private static AwsException invalid(String name, String rule) {
        return AwsException.validation("1 validation error detected: Value at '" + Character.toLowerCase(name.charAt(0))
                + name.substring(1) + "' failed to satisfy constraint: Member must " + rule);
    }

    private static AwsException malformed(String name, String kind) {
        return new AwsException("SerializationException", name + " must be " + kind);
    }
}
