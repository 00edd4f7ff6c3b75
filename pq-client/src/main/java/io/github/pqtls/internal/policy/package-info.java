/**
 * Decides which preference and which engine a connection gets, and what is recorded, warned about and told to the
 * listener. The SDK clients, PqSslContext, the guard, the agent and the starter ask it, and report to it.
 */
@NullMarked
package io.github.pqtls.internal.policy;

import org.jspecify.annotations.NullMarked;
