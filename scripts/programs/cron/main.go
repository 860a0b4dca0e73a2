// Lists ticks with the library that Kubernetes' CronJob uses, called as its controller calls it.
//
// Standard input is a JSON list of questions. Standard output has, for each, the ticks in its span,
// or null if the library refuses the line or the zone. Times are seconds since 1970.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/robfig/cron/v3"
)

type question struct {
	Cron  string
	Zone  string
	After int64
	Until int64
}

func ticks(asked question) []int64 {
	schedule, err := cron.ParseStandard(fmt.Sprintf("TZ=%s %s", asked.Zone, asked.Cron))
	if err != nil {
		return nil
	}
	found := []int64{}
	for from := time.Unix(asked.After, 0); ; {
		switch tick := schedule.Next(from); {
		// The library gives the zero time when it finds no tick within five years.
		case tick.IsZero() || tick.Unix() > asked.Until:
			return found
		case tick.After(from):
			found = append(found, tick.Unix())
			from = tick
		default:
			// When Chatham's clocks go back, it can answer with a time that is not later.
			from = from.Add(time.Minute)
		}
	}
}

func main() {
	var questions []question
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		log.Fatal(err)
	}
	answers := make([][]int64, len(questions))
	for index, asked := range questions {
		answers[index] = ticks(asked)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
