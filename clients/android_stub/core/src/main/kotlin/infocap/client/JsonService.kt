package infocap.client

import java.io.ByteArrayOutputStream
import java.io.IOException
import java.io.InputStream
import java.net.HttpURLConnection
import java.net.URI

private const val MAX_REPLY_BYTES = 1 shl 20
private val LOOPBACK = setOf("localhost", "127.0.0.1", "[::1]")

/**
 * A server that takes JSON and refuses with problem documents.
 *
 * [timeoutMs] bounds connecting, and each wait for the reply.
 */
public class JsonService(baseUrl: String, private val timeoutMs: Int = 10_000) {
    private val baseUrl = baseUrl.trimEnd('/')

    init {
        val uri = URI.create(baseUrl)
        val isPrivate = uri.scheme == "https" || (uri.scheme == "http" && uri.host in LOOPBACK)
        require(isPrivate && uri.host != null) {
            "A gesture is a secret: $baseUrl must be an https URL, or http on this device."
        }
        require(timeoutMs > 0) { "The timeout must be positive, not $timeoutMs." }
    }

    /** Blocks until the reply comes, or throws a [GestureException]. */
    public fun post(
        path: String,
        body: ByteArray,
        headers: Map<String, String> = emptyMap(),
    ): JsonObject {
        val connection = URI(baseUrl + path).toURL().openConnection() as HttpURLConnection
        try {
            connection.send(body, headers)
            return connection.reply()
        } catch (error: IOException) {
            throw Unreachable(error)
        } finally {
            connection.disconnect()
        }
    }

    private fun HttpURLConnection.send(body: ByteArray, headers: Map<String, String>) {
        connectTimeout = timeoutMs
        readTimeout = timeoutMs
        instanceFollowRedirects = false // a redirect could carry the token elsewhere
        doOutput = true // not streamed: a streamed request loses the body of a 401
        (headers + ("Content-Type" to "application/json")).forEach(::setRequestProperty)
        outputStream.use { it.write(body) }
    }

    private fun HttpURLConnection.reply(): JsonObject {
        if (responseCode in 200..299) return read(inputStream)
        val mediaType = contentType?.substringBefore(';')?.trim() // a proxy may add a charset
        val problem = errorStream?.takeIf { mediaType == "application/problem+json" }
            ?: throw UnexpectedReply("Something other than the service said HTTP $responseCode.")
        throw refusalOf(read(problem))
    }

    private fun HttpURLConnection.read(stream: InputStream): JsonObject = stream.use {
        val bytes = ByteArrayOutputStream()
        val chunk = ByteArray(DEFAULT_BUFFER_SIZE)
        for (count in generateSequence { stream.read(chunk).takeIf { it >= 0 } }) {
            bytes.write(chunk, 0, count)
            if (bytes.size() > MAX_REPLY_BYTES) throw UnexpectedReply("The reply is over 1 MiB.")
        }
        if (bytes.size() < contentLength) throw IOException("The reply was cut short.")
        JsonObject.parse(bytes.toByteArray().decodeToString())
    }
}
