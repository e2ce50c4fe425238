#include "analysis/host/stacks.h"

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
