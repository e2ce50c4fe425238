#include "base/intern.h"

#include <pthread.h>
#include <string.h>

#include "base/buffer.h"
#include "base/dictionary.h"

enum { BYTES_BESIDE_TEXT = 40 };

struct text_pool {
	pthread_mutex_t lock;
	struct dictionary texts;
	size_t bytes;
};

struct text_pool *text_pool_new(void)
{
	struct text_pool *pool = allocate(1, sizeof(*pool));
	pthread_mutex_init(&pool->lock, NULL);
	return pool;
}

void text_pool_free(struct text_pool *pool)
{
	pthread_mutex_destroy(&pool->lock);
	dictionary_free(&pool->texts);
	free(pool);
}

int64_t text_pool_bytes(struct text_pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	size_t bytes = pool->bytes;
	pthread_mutex_unlock(&pool->lock);

	return (int64_t)bytes;
}

const char *intern_bytes(struct text_pool *pool, const char *bytes, size_t length)
{
	pthread_mutex_lock(&pool->lock);
	size_t known = pool->texts.keys.count;
	size_t number = dictionary_add(&pool->texts, bytes, length);
	if (number == known)
		pool->bytes += length + BYTES_BESIDE_TEXT;

	const char *text = dictionary_key(&pool->texts, number);
	pthread_mutex_unlock(&pool->lock);

	return text;
}

const char *intern(struct text_pool *pool, const char *text)
{
	return text ? intern_bytes(pool, text, strlen(text)) : NULL;
}

const char *intern_format(struct text_pool *pool, const char *format, ...)
{
	struct buffer buffer = { 0 };
	va_list values;

	va_start(values, format);
	buffer_vformat(&buffer, format, values);
	va_end(values);

	const char *text = intern(pool, buffer.bytes);
	buffer_free(&buffer);
	return text;
}
