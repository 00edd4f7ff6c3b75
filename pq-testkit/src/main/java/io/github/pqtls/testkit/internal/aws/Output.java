package io.github.pqtls.testkit.internal.aws;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON response under construction. */
final class Output {
    private final JsonObject members = new JsonObject();

    /** Takes a string, boolean, number, byte array, instant, output or list of those. Null is left out. */
    Output with(String name, @Nullable Object value) {
        if (value != null) {
            members.add(name, toJson(value));
        }
        return this;
    }

    Output without(String name) {
        members.remove(name);
        return this;
    }

    private static JsonElement toJson(Object value) {
        if (value instanceof Output output) {
            return output.members;
        } else if (value instanceof List<?> list) {
            JsonArray array = new JsonArray();
            list.forEach(item -> array.add(toJson(item)));
            return array;
        } else if (value instanceof byte[] bytes) {
            return new JsonPrimitive(Base64.getEncoder().encodeToString(bytes));
        } else if (value instanceof Instant time) {
            return new JsonPrimitive(BigDecimal.valueOf(time.toEpochMilli(), 3));
        } else if (value instanceof Boolean flag) {
            return new JsonPrimitive(flag);
        } else if (value instanceof Number number) {
            return new JsonPrimitive(number);
        }
        return new JsonPrimitive((String) value);
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
