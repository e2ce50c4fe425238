#include "analysis/stacks.h"

#include <string.h>

#include "base/text.h"

/* The profiler cuts sys.path off the names of traced frames, so these are known by their first part. */
static const char libraries[] =
	"torch torch_npu torchair torchvision numpy PIL multiprocessing concurrent asyncio logging json importlib "
	"collections "
	"threading.py queue.py selectors.py contextlib.py typing.py functools.py os.py abc.py enum.py copy.py "
	"pickle.py "
	"socket.py weakref.py _weakrefset.py runpy.py warnings.py inspect.py re.py random.py hmac.py dataclasses.py "
	"_collections_abc.py posixpath.py genericpath.py";

bool is_user_frame(const char *frame, size_t length)
{
	const char *list = libraries, *item;
	if (!memmem(frame, length, ".py(", 4) || memmem(frame, length, "-packages/", 10) ||
	    memmem(frame, length, "/lib/python", 11))
		return false;
	size_t first = strcspn(frame, "/(");
	for (size_t size; (size = next_item(&list, &item));)
		if (size == first && memcmp(item, frame, size) == 0)
			return false;
	return true;
}

size_t next_frame(const char **stack, const char **frame)
{
	*frame = *stack + strspn(*stack, "; \r\n");
	size_t length = strcspn(*frame, ";");
	*stack = *frame + length;
	return length;
}

const char *user_frame_in(const char *stack, struct text_pool *pool)
{
	const char *frame;
	for (size_t length; (length = next_frame(&stack, &frame));)
		if (is_user_frame(frame, length)) {
			const char *slash = memrchr(frame, '/', length), *name = slash ? slash + 1 : frame;
			return intern_bytes(pool, name, length - (size_t)(name - frame));
		}
	return NULL;
}

const struct span *span_parent(const struct records *host, const struct span *span)
{
	return span->parent == NO_SPAN ? NULL : &host->spans.items[span->parent];
}

static size_t first_after(const struct records *host, int64_t thread, int64_t time)
{
	size_t low = 0, high = host->spans.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct span *span = &host->spans.items[middle];
		if (span->thread != (uint32_t)thread ? span->thread < (uint32_t)thread : span->start <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct span *span_at(const struct records *host, int64_t thread, int64_t time)
{
	size_t next = first_after(host, thread, time);
	const struct span *span =
		next && host->spans.items[next - 1].thread == (uint32_t)thread ? &host->spans.items[next - 1] : NULL;
	while (span && span->end <= time)
		span = span_parent(host, span);
	return span;
}

int64_t next_span_start(const struct records *host, int64_t thread, int64_t time)
{
	size_t next = first_after(host, thread, time);
	return next < host->spans.count && host->spans.items[next].thread == (uint32_t)thread ?
		       host->spans.items[next].start :
		       INT64_MAX;
}
