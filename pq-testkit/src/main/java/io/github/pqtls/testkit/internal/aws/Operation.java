package io.github.pqtls.testkit.internal.aws;

import java.util.function.Function;

/** An operation of a JSON service. Its handler never sees a request with a member that was not declared. */
record Operation(Members members, Function<Input, Output> handler) {
    Output call(String name, Input in) {
        String refusal = members.refusal(name, in.given());
        if (refusal != null) {
            throw AwsException.validation(refusal);
        }
        return handler.apply(in);
    }
}
