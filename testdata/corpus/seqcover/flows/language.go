package flows

import (
	"iter"
	"sort"
)

type Alias = Service

func (s *Service) Jumps(key string) { s.again(key) }

func (s *Service) again(key string) {
start:
	if _, err := s.Rates.Get("EUR", key); err == nil {
		goto start
	}
}

func (s *Service) Selects(keys chan string) {
	select {
	case key := <-keys:
		s.Rates.Get("EUR", key)
	default:
	}
}

func (s *Service) Caches(cache map[string]string, key string) (string, error) {
	if rate, ok := cache[key]; ok {
		return rate, nil
	}
	return s.Rates.Get("EUR", key)
}

func (s *Service) Panics() { panic("not yet") }

func (s *Service) Iterates(keys iter.Seq[string]) {
	for key := range keys {
		s.Rates.Get("EUR", key)
	}
}

func Indirect(rates *Rates) { (*rates).Get("EUR", "JPY") }

func Assembly(rates Rates)

// The method Sort has the name of sort.Sort, and no argument.
func (s *Alias) Sorts(keys []string) (string, error) {
	sort.StringSlice(keys).Sort()
	return s.Rates.Get("EUR", first([]string{"JPY"}))
}

func first[S ~[]E, E any](list S) E { return list[0] }
